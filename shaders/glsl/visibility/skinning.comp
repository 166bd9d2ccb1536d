#version 460
// Compute skinning: morphs and then skins vertices, once for all views.
#include "lib/groups.glsl"
#include "lib/detail/normal_matrix.glsl"
#include "lib/detail/octahedral.glsl"
#include "lib/material/custom.glsl"

layout(local_size_x = 64) in;

// One instance's part of the dispatch.
struct PoseJob {
    uint first_group;
    uint vertex_count;
    // In words. It holds positions, tangent frames, attributes, influences and morphs, as `packed.rs` has them.
    uint source;
    uint first_vertex;
    uint influence_sets;
    uint first_joint;
    uint first_weight;
    // 0 if no target has any weight.
    uint weight_count;
    uint morphs_attributes;
    uint is_new;
    uint copies_attributes;
    Custom custom;
};

struct Joint { vec4 rows[3]; };

layout(push_constant) uniform Push { uint job_count; };
layout(set = 2, binding = 0) readonly buffer Jobs { PoseJob jobs[]; };
layout(set = 2, binding = 1) readonly buffer Joints { Joint joints[]; };
layout(set = 2, binding = 2) readonly buffer Weights { float weights[]; };
layout(set = 2, binding = 3) readonly buffer Sources { uint sources[]; };
layout(set = 2, binding = 4) buffer Positions { float positions[]; };
layout(set = 2, binding = 5) writeonly buffer PreviousPositions { float previous_positions[]; };
layout(set = 2, binding = 6) writeonly buffer TangentFrames { uint tangent_frames[]; };
layout(set = 2, binding = 7) writeonly buffer Attributes { uint attributes[]; };

const int POSITION_WORDS = 3, TANGENT_FRAME_WORDS = 3, ATTRIBUTE_WORDS = 6, INFLUENCE_WORDS = 4, MORPH_WORDS = 9, ATTRIBUTE_MORPH_WORDS = 8;

vec3 vector_at(uint word) { return uintBitsToFloat(uvec3(sources[word], sources[word + 1], sources[word + 2])); }

vec4 four_at(uint word) { return vec4(vector_at(word), uintBitsToFloat(sources[word + 3])); }

PoseJob job_of(uint group) {
    uint low = 0;
    for (uint high = job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (jobs[middle].first_group <= group) low = middle; else high = middle;
    }
    return jobs[low];
}

// The rows of the joints' weighted mean. Weight that no joint takes leaves the vertex where it is.
mat3x4 skin_matrix(PoseJob job, uint word) {
    mat3x4 rows = mat3x4(0.0);
    float total = 0.0;
    for (uint set = 0; set < job.influence_sets; set++, word += job.vertex_count * INFLUENCE_WORDS) {
        uvec4 indices = uvec4(sources[word], sources[word] >> 16, sources[word + 1], sources[word + 1] >> 16) & 0xffff;
        vec4 joint_weights = vec4(unpackUnorm2x16(sources[word + 2]), unpackUnorm2x16(sources[word + 3]));
        for (int i = 0; i < 4; i++) {
            if (joint_weights[i] == 0.0) continue;
            Joint joint = joints[job.first_joint + indices[i]];
            rows += mat3x4(joint.rows[0], joint.rows[1], joint.rows[2]) * joint_weights[i];
            total += joint_weights[i];
        }
    }
    return total > 0.0 ? rows / total : mat3x4(1.0);
}

uint pack_direction(vec3 direction) { return packSnorm2x16(to_octahedral(normalize_or(direction, vec3(0.0, 1.0, 0.0)))); }

#ifdef CUSTOM
// In `custom_vertex.glsl`, which the build appends.
void apply_custom(Custom custom, uint attributes, inout vec3 position, inout vec3 normal, inout vec3 welded_normal, inout vec3 tangent);
#endif

void main() {
    PoseJob job = job_of(linear_group());
    uint vertex = (linear_group() - job.first_group) * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (vertex >= job.vertex_count) return;
    uint all_tangent_frames = job.source + job.vertex_count * POSITION_WORDS;
    uint all_attributes = all_tangent_frames + job.vertex_count * TANGENT_FRAME_WORDS;
    uint all_influences = all_attributes + job.vertex_count * ATTRIBUTE_WORDS;
    uint all_starts = all_influences + job.influence_sets * job.vertex_count * INFLUENCE_WORDS;

    uint word = all_tangent_frames + vertex * TANGENT_FRAME_WORDS;
    vec3 position = vector_at(job.source + vertex * POSITION_WORDS);
    vec3 normal = from_octahedral(unpackSnorm2x16(sources[word]));
    vec3 welded_normal = from_octahedral(unpackSnorm2x16(sources[word + 1]));
    uint tangent_bits = sources[word + 2];
    vec3 tangent = vec3(uvec3(tangent_bits) >> uvec3(0, 10, 20) & 1023) / 511.5 - 1.0;

    vec4 uv_shift = vec4(0.0), color_shift = vec4(0.0);
    // Each vertex lists the targets that change it.
    uvec2 listed = job.weight_count == 0 ? uvec2(0) : uvec2(sources[all_starts + vertex], sources[all_starts + vertex + 1]);
    for (uint i = listed.x, all_morphs = all_starts + job.vertex_count + 1; i < listed.y; i++) {
        word = all_morphs + i * MORPH_WORDS;
        float weight = sources[word] < job.weight_count ? weights[job.first_weight + sources[word]] : 0.0;
        if (weight == 0.0) continue;
        vec2 halves[5];
        for (int pair = 0; pair < 5; pair++) halves[pair] = unpackHalf2x16(sources[word + 4 + pair]);
        position += weight * vector_at(word + 1);
        normal += weight * vec3(halves[0], halves[1].x);
        tangent += weight * vec3(halves[1].y, halves[2]);
        welded_normal += weight * vec3(halves[3], halves[4].x);
        if (job.morphs_attributes == 0) continue;
        word = all_morphs + sources[all_starts + job.vertex_count] * MORPH_WORDS + i * ATTRIBUTE_MORPH_WORDS;
        uv_shift += weight * four_at(word);
        color_shift += weight * four_at(word + 4);
    }

    mat3x4 skin = skin_matrix(job, all_influences + vertex * INFLUENCE_WORDS);
    mat3 linear = transpose(mat3(skin)), for_normals = normal_matrix(linear);
    position = vec4(position, 1.0) * skin;
    normal = for_normals * normal;
    welded_normal = for_normals * welded_normal;
    tangent = linear * tangent;
#ifdef CUSTOM
    apply_custom(job.custom, all_attributes + vertex * ATTRIBUTE_WORDS, position, normal, welded_normal, tangent);
#endif
    uvec3 steps = uvec3((normalize_or(tangent, vec3(1.0, 0.0, 0.0)) + 1.0) * 511.5 + 0.5);

    uint target = job.first_vertex + vertex;
    for (int axis = 0; axis < POSITION_WORDS; axis++) {
        word = target * POSITION_WORDS + axis;
        previous_positions[word] = job.is_new != 0 ? position[axis] : positions[word];
        positions[word] = position[axis];
    }
    word = target * TANGENT_FRAME_WORDS;
    tangent_frames[word] = pack_direction(normal);
    tangent_frames[word + 1] = pack_direction(welded_normal);
    tangent_frames[word + 2] = steps.x | steps.y << 10 | steps.z << 20 | tangent_bits & 3u << 30;
    if (job.copies_attributes == 0) return;
    word = all_attributes + vertex * ATTRIBUTE_WORDS;
    vec4 uvs = four_at(word) + uv_shift, color = vec4(unpackUnorm2x16(sources[word + 4]), unpackUnorm2x16(sources[word + 5])) + color_shift;
    word = target * ATTRIBUTE_WORDS;
    for (int i = 0; i < 4; i++) attributes[word + i] = floatBitsToUint(uvs[i]);
    attributes[word + 4] = packUnorm2x16(color.rg);
    attributes[word + 5] = packUnorm2x16(color.ba);
}
