// Compiles HLSL with Microsoft's FXC, as wgpu does for Direct3D 12, and prints the processor's seconds for it.
// Usage: fxc.exe FILE ENTRY PROFILE
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>

static double processor_seconds(void) {
    ULARGE_INTEGER created, ended, kernel, user;
    GetProcessTimes(GetCurrentProcess(), (FILETIME *)&created, (FILETIME *)&ended, (FILETIME *)&kernel, (FILETIME *)&user);
    return (double)(kernel.QuadPart + user.QuadPart) * 1e-7;
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: fxc.exe FILE ENTRY PROFILE\n", stderr);
        return 2;
    }
    static char source[1 << 24];
    FILE *file = fopen(arguments[1], "rb");
    if (!file) {
        perror(arguments[1]);
        return 2;
    }
    size_t length = fread(source, 1, sizeof source, file);
    ID3DBlob *code = NULL, *messages = NULL;
    double start = processor_seconds();
    HRESULT result = D3DCompile(source, length, arguments[1], NULL, NULL, arguments[2], arguments[3],
                                D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages);
    if (FAILED(result)) {
        fprintf(stderr, "error %lx: %s\n", result, messages ? (const char *)ID3D10Blob_GetBufferPointer(messages) : "");
        return 1;
    }
    printf("%.2f\n", processor_seconds() - start);
    return 0;
}
