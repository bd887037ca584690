"""Machine code made at run time through LLVM, so that installing needs no C compiler."""
