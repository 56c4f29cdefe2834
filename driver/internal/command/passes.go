package command

// PortablePasses is the option that has opt go once through what makes a module small.
// Clang's own pipeline takes twice the time for a hundredth fewer instructions, and every runtime optimises SPIR-V again.
const PortablePasses = "-passes=function(lower-expect,sroa,early-cse,simplifycfg),always-inline,globalopt," +
	"cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),globaldce,function(instcombine<no-verify-fixpoint>,simplifycfg," +
	"loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,memcpyopt,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)," +
	"function(lower-constant-intrinsics,loop-unroll<O2>,instsimplify,simplifycfg),elim-avail-extern,globalopt,globaldce,constmerge"

// LeastPasses is the option that has opt do only what Vulkan needs at -O0.
const LeastPasses = "-passes=function(sroa),always-inline,function(sroa,instsimplify,lower-constant-intrinsics,simplifycfg),globaldce"
