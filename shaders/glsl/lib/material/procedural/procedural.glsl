// Runs a procedural material. Every pixel of a draw takes the same path through it.
#include "lib/material/point.glsl"
#include "lib/detail/octahedral.glsl"
#include "lib/surface.glsl"
#include "patterns.glsl"
#include "ramp.glsl"

// A pixel's footprint is this many pixels wide: any narrower, and fine stripes beat against the grid.
const float FOOTPRINT = 1.5;
// A step in height has no finite slope, and may add only this much to alpha squared.
const float MAX_LOST_SLOPE = 0.25;

// A value keeps its 32 bits. Each slope shares a word with a variance: 11 bits of mantissa for one, and 4 for the other.
uvec3 registers[PROGRAM_REGISTERS];

uvec3 pack_number(Number x) {
    uvec2 slopes = floatBitsToUint(x.slope) + 0x800 & 0xfffff000u;
    uvec2 variances = floatBitsToUint(clamp(vec2(x.variance, x.lost_slope), 0.0, 1e37)) + 0x40000 >> 19 & 0xfff;
    return uvec3(floatBitsToUint(x.value), slopes | variances);
}

Number unpack_number(uvec3 words) {
    vec2 variances = uintBitsToFloat((words.yz & 0xfff) << 19);
    return Number(uintBitsToFloat(words.x), uintBitsToFloat(words.yz & 0xfffff000u), variances.x, variances.y);
}

uvec4 bytes(uint word) { return uvec4(word, word >> 8, word >> 16, word >> 24) & 0xff; }

Number operand(uint index, vec3 constant) {
    Number held = unpack_number(registers[min(index, PROGRAM_REGISTERS - 1)]);
    return index < PROGRAM_REGISTERS ? held : Number(constant.x, constant.yz, 0.0, 0.0);
}

Site transformed(Site site, vec4 rows[3]) {
    site = linear_part(rows) * site;
    site[0] += vec3(rows[0].w, rows[1].w, rows[2].w);
    return site;
}

// `normal` is packed, to spare two registers.
void run_step(uint index, Site site, uint normal) {
#define step program.steps[index]
    uvec4 operation = bytes(step.operation), places = bytes(step.registers);
    uint kind = operation.y, count = operation.z, seed = operation.w;
    Number a = operand(places.x, step.rows[0].xyz), result = a;
    // A driver that runs both sides of a branch still skips a zero-trip loop.
#define count_if(wanted) (operation.x == wanted ? count : 0)
    if (operation.x <= STEP_BRICKS) {
        site = transformed(site + outerProduct(step.warp.xyz, as_color(a)), step.rows);
        vec4 n = step.numbers;
        if (operation.x == STEP_NOISE) result = noise(site, count_if(STEP_NOISE), n.x, n.y, n.zw, kind != 0, seed);
        else if (operation.x == STEP_CELLS) result = cells(site, count_if(STEP_CELLS), kind, seed);
        else if (operation.x == STEP_GRADIENT) result = gradient(site, kind);
        else result = bricks(flattened(site, linear_part(step.rows) * from_octahedral(unpackSnorm2x16(normal))), n.xy, n.z, kind, seed);
    } else if (operation.x == STEP_RAMP) {
        result = ramp(a, seed, count_if(STEP_RAMP), kind);
    } else {
        Number b = operand(places.y, step.rows[1].xyz), c = operand(places.z, step.rows[2].xyz);
        Number start = Number(step.numbers.w, vec2(0.0), 0.0, 0.0);
        if (operation.x == STEP_SUM) result = plus(plus(plus(start, a, step.numbers.x), b, step.numbers.y), c, step.numbers.z);
        else result = mixed(a, b, c, kind != 0);
    }
#undef count_if
#undef step
    registers[places.w] = pack_number(result);
}

// A site's two steps as half floats, over their size, so that they take few registers.
uvec3 pack_steps(Site site) {
    site *= inversesqrt(max(squared_steps(site), 1e-30));
    return uvec3(packHalf2x16(site[1].xy), packHalf2x16(vec2(site[1].z, site[2].x)), packHalf2x16(site[2].yz));
}

Site unpack_steps(vec3 position, uvec3 words, float size) {
    vec2 middle = unpackHalf2x16(words.y);
    return Site(position, vec3(unpackHalf2x16(words.x), middle.x) * size, vec3(middle.y, unpackHalf2x16(words.z)) * size);
}

// What a program's run leaves beside its `registers`.
struct PatternScale {
    float step_size;
    uvec3 world_steps;
};

// Tilts the normal by the height's slope, and roughens by the slopes that are too fine to show.
// Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010; Olano and Baker, "LEAN Mapping", 2010.
void apply_height(inout Surface surface, Number height, PatternScale scale) {
    // Heights are in the pattern's units, so slopes stay the same at any scale.
    Site world = unpack_steps(vec3(0.0), scale.world_steps, 1.0);
    vec3 normal = surface.geometric_normal, across = cross(world[2], normal), down = cross(normal, world[1]);
    float area = dot(world[1], across);
    vec2 slope = height.slope / scale.step_size;
    surface.normal = normalize_or(abs(area) * normal - sign(area) * (slope.x * across + slope.y * down), normal);
    float lost_slope = min(2.0 * height.lost_slope / square(scale.step_size), MAX_LOST_SLOPE);
    surface.roughness = sqrt(sqrt(saturate(square(square(surface.roughness)) + lost_slope)));
}

// It needs nearly all of a GPU's registers, so it runs before the rest of the material.
PatternScale run_procedural(SurfacePoint point, vec3 geometric_normal) {
    float footprint = FOOTPRINT * exp2(0.5 * view.mip_bias);
    Site world = Site(point.position, point.position_gradients[0] * footprint, point.position_gradients[1] * footprint);
    // V runs down an image, and Y up a wall.
    const vec3 Y_UP = vec3(1.0, -1.0, 0.0);
    Site site = Site(point.uvs.xyx * Y_UP, point.uv_gradients[0].xyx * Y_UP * footprint, point.uv_gradients[1].xyx * Y_UP * footprint);
    vec3 normal = vec3(0.0, 0.0, 1.0);
    if (program.space != SPACE_UV) {
        // The object's axes without their scale, so that a metre stays a metre.
        vec4 rows[3] = instances[point.instance].rows;
        mat3 axes = linear_part(rows);
        for (int i = 0; i < 3; i++) axes[i] = normalize_or(axes[i], vec3(0.0));
        bool is_own = program.space == SPACE_OBJECT;
        mat3 from_world = is_own ? transpose(axes) : mat3(1.0);
        site = from_world * Site(world[0] - (is_own ? to_world(rows, vec3(0.0)) : -view.eye), world[1], world[2]);
        normal = from_world * geometric_normal;
    }
    site = transformed(site, program.rows);
    uint packed_normal = packSnorm2x16(to_octahedral(normalize_or(linear_part(program.rows) * normal, normal)));
    PatternScale scale = PatternScale(sqrt(max(squared_steps(site), 1e-30)), pack_steps(world));
    uvec3 steps = pack_steps(site);

    for (uint i = 0; i < program.step_count; i++) run_step(i, unpack_steps(site[0], steps, scale.step_size), packed_normal);
    return scale;
}

// Multiplies the surface's color, roughness, metallic and occlusion by the results, and gives it its normal.
void apply_procedural(inout Surface surface, PatternScale scale, float bumpiness) {
    uvec4 looks = bytes(program.color_and_height), finish = bytes(program.finish_registers);
    surface.color *= saturate(as_color(operand(looks.x, program.color.rgb)));
    surface.roughness *= saturate(operand(finish.x, program.finish.xxx).value);
    surface.metallic *= saturate(operand(finish.y, program.finish.yyy).value);
    surface.occlusion *= saturate(operand(finish.z, program.finish.zzz).value);
    Number height = plus(Number(0.0, vec2(0.0), 0.0, 0.0), operand(looks.y, vec3(0.0)), program.finish.w * bumpiness);
    apply_height(surface, height, scale);
}
