//! Firmware in Rust, with its own panic handler. COMMANDS_MODEL names the model at build time.

#![no_std]

use core::ffi::c_int;

use nerlet::{Model, Options, Tagger};

static MODEL: &[u8] = include_bytes!(env!("COMMANDS_MODEL"));

unsafe extern "C" {
    safe fn putchar(byte: c_int) -> c_int;
    safe fn exit(status: c_int) -> !;
}

fn print(parts: &[&str]) {
    for byte in parts.iter().flat_map(|part| part.bytes()) {
        putchar(byte.into());
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    let model = Model::open(MODEL).expect("the model is sound");
    let mut workspace = [0; 4096];
    let mut tagger = Tagger::new(&model, Options::default(), &mut workspace).expect("it fits");

    let text = "set the porch light to 35 percent";
    for entity in tagger.tag(text).expect("the model reads raw text") {
        print(&[model.label(entity.label).unwrap_or("?"), ": ", &text[entity.range()], "\n"]);
    }
    0
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    print(&["panic\n"]);
    exit(1)
}
