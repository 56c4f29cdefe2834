package command

// PortablePasses is the option that has opt go once through what makes a module small.
// Clang's own pipeline takes twice the time for a hundredth fewer instructions, and every runtime optimises SPIR-V again.
const PortablePasses = "-passes=function(lower-expect,sroa,early-cse,simplifycfg),always-inline,globalopt," +
	"cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),globaldce,function(instcombine<no-verify-fixpoint>,simplifycfg," +
	"loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,memcpyopt,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)," +
	"function(lower-constant-intrinsics,loop-unroll<O2>,instsimplify,simplifycfg),elim-avail-extern,globalopt,globaldce,constmerge"

// LeastPasses is the option that has opt do only what Vulkan needs at -O0.
const LeastPasses = "-passes=function(sroa),always-inline,function(sroa,instsimplify,lower-constant-intrinsics,simplifycfg),globaldce"

// VulkanPasses does less than [PortablePasses], since Vulkan's drivers expect code as a shader's source has it.
// It unrolls the loops that would keep an array in memory.
const VulkanPasses = "-passes=function(lower-expect,sroa,simplifycfg),always-inline,globalopt,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),globaldce," +
	"function(instcombine<no-verify-fixpoint>,loop(loop-rotate,loop-unroll-full),sroa,lower-constant-intrinsics,instsimplify,simplifycfg),globaldce"

// LibraryPasses has opt shorten a library once, which each build would else do to its part of it.
const LibraryPasses = "-passes=function(sroa,simplifycfg,early-cse)"
