/* Runs the embedded reduce.comp on the first Vulkan device, and checks its results. See the Makefile.
   The pipeline's layout comes from the shader's table, so this file names no binding and no offset. */

#include "reduce.cl.h"

#include "device.h"

enum { COUNT = 1000, GROUP_SIZE = 128, GROUPS = (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, BUFFERS = 2 };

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
  void *mapped = new_buffer(size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &buffer);
  vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = argument->binding, .descriptorCount = 1,
                                         .descriptorType = argument->descriptor_type, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, size}), 0, NULL);
  return mapped;
}

int main(void) {
  const char *release = find_device(VK_API_VERSION_1_2);
  const struct tricc_program *program = reduce_select_for("vulkan", release);
  require(program != NULL, release, "nothing embedded loads on it; add it to TRICC_SHADER_TARGETS");
  open_device(NULL);
  const struct tricc_kernel *kernel = &program->kernels[0];
  const struct tricc_argument *buffers[BUFFERS] = {find(kernel, "storage_buffer", "Values"), find(kernel, "storage_buffer", "Sums")};
  const struct tricc_argument *n = find(kernel, "push_constant", "n");
  require(kernel->argument_count == BUFFERS + 1 && n->size == sizeof(uint32_t), kernel->name, "it takes other arguments");

  VkDescriptorSetLayoutBinding bindings[BUFFERS];
  for (int i = 0; i < BUFFERS; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){buffers[i]->binding, buffers[i]->descriptor_type, buffers[i]->count, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayout set_layout;
  CHECK(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BUFFERS, .pBindings = bindings), NULL, &set_layout));
  VkPipelineLayout layout = new_layout(kernel, 1, &set_layout);

  VkDescriptorPool pool;
  VkDescriptorSet set;
  CHECK(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
                                            .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS}), NULL, &pool));
  CHECK(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &set_layout), &set));
  float *values = bind_buffer(set, buffers[0], COUNT * sizeof(float)), *sums = bind_buffer(set, buffers[1], GROUPS * sizeof(float));
  float want[GROUPS] = {0}, total = 0;
  for (int i = 0; i < COUNT; i++)
    want[i / GROUP_SIZE] += values[i] = (float)(i + 1);

  VkCommandBuffer commands = begin(program, kernel, layout, GROUP_SIZE);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, (uint32_t)n->offset, sizeof(uint32_t), &(uint32_t){COUNT});
  run(commands, GROUPS);

  for (int g = 0; g < GROUPS; g++) {
    require(sums[g] == want[g], "reduce", "a result is wrong");
    total += sums[g];
  }
  printf("ran the shader for %s: all %d sums are right, and add up to %.0f\n", program->image->triple, GROUPS, total);
}
