/* Runs the embedded scale.cl, which is OpenCL C, on the first Vulkan device, and checks its results. See the Makefile.
   Buffers are passed by their addresses, so there is no descriptor. The offsets and the features come from the header's tables. */

#include "scale.cl.h"

#include "device.h"

enum { COUNT = 1000, GROUP_SIZE = 64 };

/* Opens the device with just the features that a program needs. */
static void open_device_for(const struct tricc_vulkan *asked) {
  VkPhysicalDeviceVulkan13Features *v13 = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL);
  VkPhysicalDeviceVulkan12Features *v12 = INFO(VkPhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = v13);
  VkPhysicalDeviceVulkan11Features *v11 = INFO(VkPhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = v12);
  VkPhysicalDeviceFeatures2 *all = INFO(VkPhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = v11);
  VkPhysicalDeviceFloatControlsProperties *floats = INFO(VkPhysicalDeviceFloatControlsProperties, PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES, .pNext = NULL);
  vkGetPhysicalDeviceProperties2(physical, INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = floats));

#define ROW(owner, name) {#name, &(owner)->name}
  const struct { const char *name; VkBool32 *value; } known[] = {
    ROW(&all->features, shaderInt64), ROW(&all->features, shaderFloat64), ROW(v11, storageBuffer16BitAccess),
    ROW(v12, bufferDeviceAddress), ROW(v12, storageBuffer8BitAccess), ROW(v13, maintenance4),
    ROW(floats, shaderRoundingModeRTEFloat32), ROW(floats, shaderSignedZeroInfNanPreserveFloat32),
  }, *end = known + sizeof known / sizeof *known;
  for (const struct tricc_vulkan_need *need = asked->needs; need < asked->needs + asked->need_count; need++) {
    if (!strcmp(need->kind, "extension") && need->api_version != 0 && need->api_version <= VK_API_VERSION_1_3)
      continue;
    size_t i = 0;
    while (known + i < end && strcmp(known[i].name, need->name))
      i++;
    require(known + i < end, need->name, "add it to this host's table");
    if (!strcmp(need->kind, "feature"))
      *known[i].value = VK_TRUE; /* vkCreateDevice fails if the device lacks it */
    require(*known[i].value, need->name, "the device lacks it");
  }
  open_device(all);
}

static void push(VkCommandBuffer commands, VkPipelineLayout layout, const struct tricc_argument *argument, const void *value, uint32_t size) {
  require(argument->descriptor_type < 0 && argument->offset >= 0 && argument->size == size, "scale", "it takes other arguments");
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, (uint32_t)argument->offset, size, value);
}

static float *new_floats(VkDeviceAddress *address) {
  VkBuffer buffer;
  float *mapped = new_buffer(COUNT * sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, &buffer);
  *address = vkGetBufferDeviceAddress(device, INFO(VkBufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer));
  return mapped;
}

int main(void) {
  const char *release = find_device(VK_API_VERSION_1_3);
  const struct tricc_program *program = scale_select_for("vulkan", release);
  require(program != NULL, release, "this host needs Vulkan 1.3");
  const struct tricc_kernel *kernel = tricc_find_kernel(program, "scale");
  require(kernel != NULL && kernel->argument_count == 4, "scale", "it takes other arguments");
  open_device_for(scale_vulkan(program));

  VkDeviceAddress from, to;
  float *in = new_floats(&from), *out = new_floats(&to), by = 0.25f;
  for (int i = 0; i < COUNT; i++)
    in[i] = (float)(i + 1);

  VkPipelineLayout layout = new_layout(kernel, 0, NULL);
  VkCommandBuffer commands = begin(program, kernel, layout, GROUP_SIZE);
  push(commands, layout, &kernel->arguments[0], &from, sizeof from);
  push(commands, layout, &kernel->arguments[1], &by, sizeof by);
  push(commands, layout, &kernel->arguments[2], &to, sizeof to);
  push(commands, layout, &kernel->arguments[3], &(uint32_t){COUNT}, sizeof(uint32_t));
  run(commands, (COUNT + GROUP_SIZE - 1) / GROUP_SIZE);

  for (int i = 0; i < COUNT; i++)
    require(out[i] == in[i] * by, "scale", "a result is wrong");
  printf("ran the kernel for %s: all %d results are right\n", program->image->triple, COUNT);
}
