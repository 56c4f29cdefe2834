/* What both hosts need of Vulkan: a device, buffers that the host can map, a pipeline, and a queue to run it on. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family; /* of its queue */

static void require(int holds, const char *what, const char *problem) {
  if (!holds) {
    fprintf(stderr, "%s: %s\n", what, problem);
    exit(EXIT_FAILURE);
  }
}
#define CHECK(call) require((call) >= VK_SUCCESS, #call, "failed")
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

/* Takes the first device. Returns its name for selection, as code must suit both its release and the one that the host asks for. */
static const char *find_device(uint32_t version) {
  VkInstance instance;
  const VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = version);
  CHECK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL, &instance));
  CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  require(physical != NULL, "Vulkan", "it has no device; Debian's mesa-vulkan-drivers has one for the CPU");

  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  static char name[32];
  snprintf(name, sizeof name, "vulkan1.%u", VK_API_VERSION_MINOR(properties.apiVersion < version ? properties.apiVersion : version));
  return name;
}

/* Takes a chain of the features to enable. */
static void open_device(const void *features) {
  VkQueueFamilyProperties families[16];
  uint32_t count = sizeof families / sizeof *families;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    family++;
  require(family < count, "Vulkan", "its first device cannot compute");
  const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1});
  CHECK(vkCreateDevice(physical, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue), NULL, &device));
}

/* Makes a buffer, and returns its memory. */
static void *new_buffer(size_t size, VkBufferUsageFlags usage, VkBuffer *buffer) {
  CHECK(vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), NULL, buffer));
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties offers;
  vkGetBufferMemoryRequirements(device, *buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(physical, &offers);
  const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0; /* every device has such memory */
  while (!(needs.memoryTypeBits >> type & 1) || (offers.memoryTypes[type].propertyFlags & wanted) != wanted)
    type++;
  const VkMemoryAllocateFlagsInfo *addressed = INFO(VkMemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
  VkDeviceMemory memory;
  void *mapped;
  CHECK(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? addressed : NULL,
                                      .allocationSize = needs.size, .memoryTypeIndex = type), NULL, &memory));
  CHECK(vkBindBufferMemory(device, *buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, size, 0, &mapped));
  return mapped;
}

static VkPipelineLayout new_layout(const struct tricc_kernel *kernel, uint32_t set_count, const VkDescriptorSetLayout *sets) {
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = set_count, .pSetLayouts = sets, .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel->push_constant_size}), NULL, &layout));
  return layout;
}

/* Returns commands that have bound the kernel, with work-groups of some width. */
static VkCommandBuffer begin(const struct tricc_program *program, const struct tricc_kernel *kernel, VkPipelineLayout layout, uint32_t width) {
  require(kernel->work_group_spec_id[0] >= 0, kernel->name, "the size of its work-groups is fixed");
  VkShaderModule module;
  VkPipeline pipeline;
  CHECK(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = program->image->size, .pCode = (const void *)program->image->data), NULL, &module));
  const VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){(uint32_t)kernel->work_group_spec_id[0], 0, sizeof width}, sizeof width, &width};
  const VkPipelineShaderStageCreateInfo *stage = INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                      .module = module, .pName = kernel->name, .pSpecializationInfo = &constants);
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = layout), NULL, &pipeline));

  VkCommandPool pool;
  VkCommandBuffer commands;
  CHECK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), NULL, &pool));
  CHECK(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1), &commands));
  CHECK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  return commands;
}

/* Runs so many work-groups, and waits until the host can read their results. */
static void run(VkCommandBuffer commands, uint32_t groups) {
  vkCmdDispatch(commands, groups, 1, 1);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT), 0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, family, 0, &queue);
  CHECK(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}
