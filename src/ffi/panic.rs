//! The panic handler that an archive for C must have, although nothing can reach it.

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, so a program that could panic fails to link.
        safe fn nerlet_panic_is_reachable() -> !;
    }
    nerlet_panic_is_reachable()
}
