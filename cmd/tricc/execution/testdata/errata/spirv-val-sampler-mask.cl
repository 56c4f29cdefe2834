// releases: 22
// build: --target=spirv64-unknown-vulkan1.3
// run: 3 -> 3
kernel void k(global int *in, global int *out) { *out = *in; }

kernel void sample(read_only image2d_t image, sampler_t sampler, global float4 *out) { *out = read_imagef(image, sampler, out->xy); }
