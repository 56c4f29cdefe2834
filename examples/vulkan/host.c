/* Runs the embedded reduce.comp on the first Vulkan device, and checks its results. See the Makefile.
   The pipeline's layout comes from the shader's table, so this file names no binding and no offset. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "reduce.cl.h"

enum { COUNT = 1000, GROUP_SIZE = 128, GROUPS = (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, BUFFERS = 2, MOST = 16 };

static VkPhysicalDevice physical;
static VkDevice device;

static void require(int holds, const char *what, const char *problem) {
  if (!holds) {
    fprintf(stderr, "%s: %s\n", what, problem);
    exit(EXIT_FAILURE);
  }
}
#define CHECK(call) require((call) >= VK_SUCCESS, #call, "failed")
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

/* Returns the family of the device's queue. */
static uint32_t open_device(void) {
  VkInstance instance;
  const VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
  CHECK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL, &instance));
  CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  require(physical != NULL, "Vulkan", "it has no device; Debian's mesa-vulkan-drivers has one for the CPU");

  VkQueueFamilyProperties families[MOST];
  uint32_t family = 0, count = MOST;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    family++;
  require(family < count, "Vulkan", "its first device cannot compute");
  const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1});
  CHECK(vkCreateDevice(physical, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue), NULL, &device));
  return family;
}

/* A shader must suit both the device's release and the one that the instance asked for. */
static const struct tricc_program *select_program(void) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  char name[32];
  snprintf(name, sizeof name, "vulkan1.%u", VK_API_VERSION_MINOR(properties.apiVersion < VK_API_VERSION_1_2 ? properties.apiVersion : VK_API_VERSION_1_2));
  const struct tricc_program *program = reduce_select_for("vulkan", name);
  require(program != NULL, name, "nothing embedded loads on it; add it to TRICC_SHADER_TARGETS");
  return program;
}

/* Finds a push constant by its name, or a buffer by that of its block. */
static const struct tricc_argument *find(const struct tricc_kernel *kernel, const char *kind, const char *name) {
  const struct tricc_argument *a = kernel->arguments, *end = a + kernel->argument_count;
  while (a < end && (strcmp(a->kind, kind) || (strcmp(a->name, name) && strcmp(a->type, name))))
    a++;
  require(a < end && a->set == 0, name, "the shader does not have it");
  return a;
}

/* Binds a new buffer, and returns its memory. */
static void *bind_buffer(VkDescriptorSet set, const struct tricc_argument *argument, size_t size) {
  VkBuffer buffer;
  CHECK(vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT), NULL, &buffer));
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties offers;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(physical, &offers);
  const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0; /* every device has such memory */
  while (!(needs.memoryTypeBits >> type & 1) || (offers.memoryTypes[type].propertyFlags & wanted) != wanted)
    type++;
  VkDeviceMemory memory;
  void *mapped;
  CHECK(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type), NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, size, 0, &mapped));
  vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = argument->binding, .descriptorCount = 1,
                                         .descriptorType = argument->descriptor_type, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, size}), 0, NULL);
  return mapped;
}

int main(void) {
  uint32_t family = open_device();
  const struct tricc_program *program = select_program();
  const struct tricc_kernel *kernel = &program->kernels[0];
  const struct tricc_argument *buffers[BUFFERS] = {find(kernel, "storage_buffer", "Values"), find(kernel, "storage_buffer", "Sums")};
  const struct tricc_argument *n = find(kernel, "push_constant", "n");
  require(kernel->argument_count == BUFFERS + 1 && n->size == sizeof(uint32_t), kernel->name, "it takes other arguments");
  require(kernel->work_group_spec_id[0] >= 0, kernel->name, "the size of its work-groups is fixed");

  VkDescriptorSetLayoutBinding bindings[BUFFERS];
  for (int i = 0; i < BUFFERS; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){buffers[i]->binding, buffers[i]->descriptor_type, buffers[i]->count, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  CHECK(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BUFFERS, .pBindings = bindings), NULL, &set_layout));
  CHECK(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel->push_constant_size}), NULL, &layout));

  VkShaderModule module;
  VkPipeline pipeline;
  CHECK(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = program->image->size, .pCode = (const void *)program->image->data), NULL, &module));
  const VkSpecializationInfo width = {1, &(VkSpecializationMapEntry){(uint32_t)kernel->work_group_spec_id[0], 0, sizeof(uint32_t)}, sizeof(uint32_t), &(uint32_t){GROUP_SIZE}};
  const VkPipelineShaderStageCreateInfo *stage = INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                      .module = module, .pName = kernel->name, .pSpecializationInfo = &width);
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = layout), NULL, &pipeline));

  VkDescriptorPool pool;
  VkDescriptorSet set;
  CHECK(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
                                            .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS}), NULL, &pool));
  CHECK(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout), &set));
  float *values = bind_buffer(set, buffers[0], COUNT * sizeof(float)), *sums = bind_buffer(set, buffers[1], GROUPS * sizeof(float));
  float want[GROUPS] = {0}, total = 0;
  for (int i = 0; i < COUNT; i++)
    want[i / GROUP_SIZE] += values[i] = (float)(i + 1);

  VkCommandPool command_pool;
  VkCommandBuffer commands;
  CHECK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), NULL, &command_pool));
  CHECK(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1), &commands));
  CHECK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, (uint32_t)n->offset, sizeof(uint32_t), &(uint32_t){COUNT});
  vkCmdDispatch(commands, GROUPS, 1, 1);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT), 0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, family, 0, &queue);
  CHECK(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));

  for (int g = 0; g < GROUPS; g++) {
    require(sums[g] == want[g], "reduce", "a result is wrong");
    total += sums[g];
  }
  printf("ran the shader for %s: all %d sums are right, and add up to %.0f\n", program->image->triple, GROUPS, total);
}
