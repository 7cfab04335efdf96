//! The few symbols of Microsoft's C start-up that a Rust test needs, for linking without it.

#![no_std]

core::arch::global_asm!(
    // The entry point. Rust reads its arguments from the system, not from `main`'s parameters.
    ".text",
    ".globl mainCRTStartup",
    "mainCRTStartup:",
    "sub rsp, 40",
    "call main",
    "mov ecx, eax",
    "call exit",
    // Wine commits the whole stack, so there is nothing to probe; and no test reads `errno` of maths.
    ".globl __chkstk, __mingw_raise_matherr",
    "__chkstk:",
    "__mingw_raise_matherr:",
    "ret",
    // The linker and the unwinder only need these to exist.
    ".data",
    ".globl _fltused, _tls_index, _tls_used, \"??_7type_info@@6B@\"",
    "_fltused: .long 0",
    "_tls_index: .long 0",
    "\"??_7type_info@@6B@\": .quad 0",
    // IMAGE_TLS_DIRECTORY64. The linker sorts sections by what follows the `$`.
    "_tls_used: .quad tls_start, tls_end, _tls_index, before_callbacks + 8, 0",
    ".section .tls, \"dw\"",
    "tls_start: .quad 0",
    ".section .tls$ZZZ, \"dw\"",
    "tls_end: .quad 0",
    ".section .CRT$XLA, \"dr\"",
    "before_callbacks: .quad 0",
    ".section .CRT$XLZ, \"dr\"",
    ".quad 0",
);
