// Draws a glTF file with no Vulkan code: ./first_picture model.glb picture.pam
#include <lavis.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static unsigned char rgba[360][640][4];
    LavisDevice device; LavisRenderer renderer; LavisPrefab prefab; LavisSpawn spawn;
    LavisPrefabInfo model = {sizeof model, .path = argc > 1 ? argv[1] : "model.glb"};
    LavisCamera camera = {.structSize = sizeof camera};
    LavisViewInfo view = {sizeof view, .camera = &camera};
    LavisMemoryTargetInfo target = {sizeof target, .extent = {640, 360}, .size = sizeof rgba, .pixels = rgba};
    if (lavisCreateHeadlessDevice(NULL, &device) || lavisCreateRenderer(device, NULL, &renderer) ||
        lavisLoadPrefab(renderer, &model, &prefab) || lavisSpawnPrefab(renderer, prefab, NULL, &spawn) ||
        lavisFitCamera(renderer, 640.0f / 360, &camera) || lavisRenderToMemory(renderer, NULL, &view, &target))
        return fprintf(stderr, "%s\n", lavisGetLastError()), 1;
    FILE *out = fopen(argc > 2 ? argv[2] : "picture.pam", "wb");
    if (!out) return perror("picture"), 1;
    fprintf(out, "P7\nWIDTH 640\nHEIGHT 360\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    return !fwrite(rgba, sizeof rgba, 1, out) || fclose(out) || lavisDestroyRenderer(renderer) || lavisDestroyDevice(device);
}
