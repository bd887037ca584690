// wgpu asks Windows for random bytes through ProcessPrng, which Wine 8 lacks.
char SystemFunction036(void *buffer, long length);  // RtlGenRandom, under its exported name

__declspec(dllexport) int ProcessPrng(void *buffer, long length) {
    return SystemFunction036(buffer, length);
}

int DllMainCRTStartup(void) { return 1; }
