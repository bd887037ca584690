"""Gates as LLVM instructions, WGSL or C."""
