# The boards that QEMU emulates, and how to build and run a program for each. For bash to source,
# from the root of the checkout.

BOARDS=(cortex-m0 cortex-m4 rv32imc)

# Sets rust_target, tools, cc_flags and, for the boards that run, memory and qemu.
choose_board() {
    tools=arm-none-eabi memory=(0 4M 0x20000000 4M) qemu=()
    case $1 in
    cortex-m0)
        rust_target=thumbv6m-none-eabi cc_flags=(-mcpu=cortex-m0 -mthumb)
        memory=(0 256K 0x20000000 16K) qemu=(qemu-system-arm -M microbit -icount shift=8) ;;
    cortex-m4)
        rust_target=thumbv7em-none-eabihf
        cc_flags=(-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16)
        qemu=(qemu-system-arm -M mps2-an386 -icount shift=8) ;;
    cortex-m4-soft) rust_target=thumbv7em-none-eabi cc_flags=(-mcpu=cortex-m4 -mthumb -mfloat-abi=soft) ;;
    cortex-m33) rust_target=thumbv8m.main-none-eabi cc_flags=(-mcpu=cortex-m33 -mthumb -mfloat-abi=soft) ;;
    rv32imc)
        rust_target=riscv32imc-unknown-none-elf tools=riscv64-unknown-elf
        cc_flags=(-march=rv32imc -mabi=ilp32) memory=(0x80000000 2M 0x80200000 2M)
        qemu=(qemu-system-riscv32 -M virt -cpu "rv32,a=false,f=false,d=false" -bios none -icount shift=0) ;;
    *) echo "no board $1; there are ${BOARDS[*]}" >&2 && return 1 ;;
    esac
    board_folder=target/firmware/$1
}

# build_archive [FEATURES]: leaves $board_folder/libnerlet.a, with only these optional features.
build_archive() {
    scripts/build-library --target "$rust_target" --features "capi,panic-handler${1:+,$1}" "$board_folder"
}

# link_firmware ELF ARGUMENT...: with picolibc, which reaches the terminal by semihosting.
link_firmware() {
    local layout="--defsym=__flash=${memory[0]},--defsym=__flash_size=${memory[1]}"
    layout+=",--defsym=__ram=${memory[2]},--defsym=__ram_size=${memory[3]}"
    "$tools-gcc" "${cc_flags[@]}" -Os -Wall -Wextra -Werror -Iinclude --specs=picolibc.specs \
        --oslib=semihost --crt0=semihost "-Wl,$layout,--gc-sections,-z,noexecstack" -o "$@"
}

run_firmware() {
    timeout 300 "${qemu[@]}" -display none -monitor none -serial none -chardev stdio,id=console \
        -semihosting-config enable=on,target=native,chardev=console -kernel "$1" </dev/null
}
