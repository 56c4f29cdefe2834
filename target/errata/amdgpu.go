package errata

// The errata of LLVM's AMDGPU back end that code asks for by name.
const (
	HoistedPhi       ID = "amdgpu-hoisted-phi"
	SharedSCC        ID = "amdgpu-shared-scc"
	LoopWait         ID = "amdgpu-loop-wait"
	StaleScalarLoad  ID = "amdgpu-stale-scalar-load"
	ByteDot          ID = "amdgpu-byte-dot"
	SelectedDivision ID = "amdgpu-selected-division"
	PermutedSign     ID = "amdgpu-permuted-sign"
	OrOnes           ID = "amdgpu-or-ones"
	MergedCarry      ID = "amdgpu-merged-carry"
	TruthTable       ID = "amdgpu-truth-table"
	CountedWords     ID = "amdgpu-counted-words"
	ShortSaturation  ID = "amdgpu-short-saturation"
	SelectOnNaN      ID = "amdgpu-select-on-nan"
	ZeroMinus        ID = "amdgpu-zero-minus"
	UnsignedProduct  ID = "amdgpu-unsigned-product"
	PackedConstant   ID = "amdgpu-packed-constant"
	NarrowCount      ID = "amdgpu-narrow-count"
	IrreducibleEdge  ID = "amdgpu-irreducible-edge"
	SpillInLoop      ID = "amdgpu-spill-in-loop"
	TiedZeros        ID = "amdgpu-tied-zeros"
	NarrowedProduct  ID = "amdgpu-narrowed-product"
	NarrowedSign     ID = "amdgpu-narrowed-sign"
	HalfDot          ID = "amdgpu-half-dot"
	Fraction         ID = "amdgpu-fraction"
	OddVectorIndex   ID = "amdgpu-odd-vector-index"
	Median           ID = "amdgpu-median"
	DenormalRoot     ID = "amdgpu-denormal-root"
	HalfRegisters    ID = "amdgpu-half-registers"
	SecondTrap       ID = "amdgpu-second-trap"
	TestedBit        ID = "amdgpu-tested-bit"
	IndexedLoad      ID = "amdgpu-indexed-load"
	ByteIndex        ID = "amdgpu-byte-index"
	PackedZero       ID = "amdgpu-packed-zero"
	PackedCount      ID = "amdgpu-packed-count"
	RoundedZero      ID = "amdgpu-rounded-zero"
	NegatedClamp     ID = "amdgpu-negated-clamp"
	UniformCarry     ID = "amdgpu-uniform-carry"
)

func inAMDGPU() []Erratum {
	return []Erratum{{
		ID: HoistedPhi, In: LLVM, Releases: Releases{From: 21, Fixed: 23}, Targets: amd(),
		Fault:      "a switch or a nested condition yields the value of another path",
		Upstream:   "StructurizeCFG.cpp",
		Workaround: Workaround{Pass: "an empty block goes before each join"},
	}, {
		ID: IrreducibleEdge, In: LLVM, Targets: amd(),
		Fault:      "a variable keeps an old value in a loop that a goto enters in the middle",
		Upstream:   "reconnectPhis in ControlFlowUtils.cpp",
		Workaround: Workaround{Pass: "each edge to a join gets a block"},
	}, {
		ID: SpillInLoop, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "at -O0, scalar registers that are spilled only inside a loop are lost from one round to the next",
		Upstream:   "getCycleDomBB in SILowerSGPRSpills.cpp",
		Workaround: Workaround{Pass: "at -O0 they are spilled to memory"},
	}, {
		ID: SharedSCC, In: LLVM, Targets: amd(),
		Fault:      "a uniform comparison of floats or of 64 bits that both a choice and a branch use gives the wrong choice",
		Upstream:   "llvm-project 215829",
		Workaround: Workaround{Pass: "a fence goes before the branch"},
	}, {
		ID: LoopWait, In: LLVM, Releases: Releases{From: 18}, Targets: amd(),
		Fault:      "a barrier at the head of a loop does not wait for the stores at its end",
		Upstream:   "llvm-project 220357",
		Workaround: Workaround{Pass: "the wait is spelt out"},
	}, {
		ID: StaleScalarLoad, In: LLVM, Targets: amd(),
		Fault:      "a load after an acquire goes through the scalar cache, which may be stale",
		Upstream:   "llvm-project 219991",
		Workaround: Workaround{Pass: "the acquire counts as a write"},
	}, {
		ID: "amdgpu-dropped-broadcast", In: LLVM, Releases: Releases{From: 22}, Targets: amd(),
		Fault:      "a broadcast is dropped if only one lane has set the variable, to a value that any lane would have got",
		Upstream:   "AMDGPUUniformIntrinsicCombine.cpp",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-amdgpu-enable-uniform-intrinsic-combine=0"}},
	}, {
		ID: ByteDot, In: LLVM, Releases: Releases{From: 18}, Targets: amd(),
		Fault:      "a product of bytes that is added to a mask, a shift or a difference of another becomes their dot product",
		Upstream:   "llvm-project 198412",
		Workaround: Workaround{Pass: "`v_dot4` is selected only where the source asks for it"},
	}, {
		ID: "amdgpu-expanded-division", In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "division and remainder of 23 or 24 bits are inexact, and the lowest value of a widened integer over -1 stays negative",
		Upstream:   "llvm-project 201186",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-amdgpu-codegenprepare-disable-idiv-expansion"}},
	}, {
		ID: SelectedDivision, In: LLVM, Targets: amd(),
		Fault:      "the same where the selector expands the division, which also takes a negative number for a small unsigned one, and crashes on a quotient and remainder of shorts",
		Upstream:   "llvm-project 196418, 209711, 210348",
		Workaround: Workaround{Pass: "a fence hides the range of each dividend, and such a remainder is widened"},
	}, {
		ID: "amdgpu-mad24", In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "a 24-bit product that is added to 64 bits loses the masks of its factors",
		Upstream:   "llvm-project 198729",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-amdgpu-codegenprepare-mul24=0"}},
	}, {
		ID: "amdgpu-sdwa", In: LLVM, Targets: amd(),
		Fault:      "a byte or short that is selected within an instruction is extended wrongly, and the folding that follows takes a clamped `fmax(x, fabs(x))` for x",
		Upstream:   "llvm-project 198491, 218512, 224517",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-amdgpu-sdwa-peephole=0"}},
	}, {
		ID: UnsignedProduct, In: LLVM, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "a 64-bit product takes an unsigned word just below 2 to the 32 for a small negative one",
		Upstream:   "performMulLoHiCombine in AMDGPUISelLowering.cpp",
		Workaround: Workaround{Pass: "a fence hides one factor"},
	}, {
		ID: PackedConstant, In: LLVM, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "a constant pair of shorts such as (-1, 0) is read as (-1, -1)",
		Upstream:   "tryAddToFoldList in SIFoldOperands.cpp",
		Workaround: Workaround{Pass: "a fence hides each lane"},
	}, {
		ID: PermutedSign, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "bytes that are packed after a signed shift lose the sign",
		Upstream:   "llvm-project 198708",
		Workaround: Workaround{Pass: "a fence follows the shift"},
	}, {
		ID: OrOnes, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "an `or` with a word of ones in a wider value leaves that word as it was",
		Upstream:   "llvm-project 189655",
		Workaround: Workaround{Pass: "a fence hides the ones"},
	}, {
		ID: MergedCarry, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "a 64-bit sum takes the carry of a 32-bit sum in its upper word for its own",
		Upstream:   "llvm-project 204362",
		Workaround: Workaround{Pass: "a fence hides the operands"},
	}, {
		ID: TruthTable, In: LLVM, Releases: Releases{From: 20, Fixed: 23}, Targets: amdNamed("gfx950", "gfx1250", "gfx1251"),
		Fault:      "logic that uses a value twice gets the wrong truth table",
		Upstream:   "llvm-project 198556",
		Workaround: Workaround{Pass: "`v_bitop3` is selected only where the source asks for it"},
	}, {
		ID: HalfRegisters, In: LLVM, Releases: Releases{From: 22}, Targets: amdFrom(11),
		Fault:      "halves of registers are mixed up: an `or` with a uniform word reads its lower half twice or crashes, and at -O0 a swap of bytes copies half a word",
		Upstream:   "SIInstructions.td, the patterns for True16",
		Workaround: Workaround{Pass: "16-bit values get whole registers, except in a function with assembly"},
	}, {
		ID: SecondTrap, In: LLVM, Releases: Releases{From: 20, Fixed: 23}, Targets: amdFrom(11),
		Fault:      "the code generator skips the blocks that follow one which ends in a trap, and crashes if they have another",
		Upstream:   "insertSimulatedTrap in SIInstrInfo.cpp",
		Workaround: Workaround{Pass: "an empty statement of assembly follows each trap"},
	}, {
		ID: UniformCarry, In: LLVM, Releases: Releases{From: 23}, Targets: amd(),
		Fault:      "a uniform flag of signed overflow that is added to a sum counts as set, by the bits of lanes that are not active",
		Upstream:   "S_ADD_CO_PSEUDO in SIISelLowering.cpp",
		Workaround: Workaround{Pass: "a fence hides the flag"},
	}, {
		ID: CountedWords, In: LLVM, Targets: amdBefore(9),
		Fault:      "a uniform 64-bit `clz` or `ctz` stops at 31",
		Upstream:   "llvm-project 216707",
		Workaround: Workaround{Pass: "the operand is made divergent"},
	}, {
		ID: NarrowCount, In: LLVM, Targets: amd(),
		Fault:      "`x ? clz(x) : -1` of a byte or a short counts the zeros of a whole word",
		Upstream:   "getFFBX_U32 in AMDGPUISelLowering.cpp",
		Workaround: Workaround{Pass: "a fence follows the count"},
	}, {
		ID: TestedBit, In: LLVM, Releases: Releases{From: 20, Fixed: 23}, Targets: amd(),
		Fault:      "one bit of a uniform number, as a vector's index, is taken for both 0 and 1",
		Upstream:   "optimizeCompareInstr in SIInstrInfo.cpp",
		Workaround: Workaround{Pass: "a fence hides that the index has one bit"},
	}, {
		ID: IndexedLoad, In: LLVM, Releases: Releases{Fixed: 22}, Targets: amd(),
		Fault:      "a variable lane of a loaded vector is read from the address of the first work-item",
		Upstream:   "scalarizeExtractedVectorLoad in DAGCombiner.cpp; isUniformMMO in AMDGPUInstrInfo.cpp",
		Workaround: Workaround{Pass: "a fence follows the load"},
	}, {
		ID: PackedCount, In: LLVM, Releases: Releases{From: 20}, Targets: amd(),
		Fault:      "`x ? clz(x) : K` of a vector of bytes spoils the lane next to one that is 0",
		Upstream:   "lowerCTLZResults in AMDGPUISelLowering.cpp",
		Workaround: Workaround{Pass: "the count is defined for 0"},
	}, {
		ID: ByteIndex, In: LLVM, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "a write to a variable lane of a vector of bytes changes the next lane too",
		Upstream:   "lowerINSERT_VECTOR_ELT in SIISelLowering.cpp",
		Workaround: Workaround{Pass: "choices among the lanes stand in for it"},
	}, {
		ID: OddVectorIndex, In: LLVM, Releases: Releases{Fixed: 22}, Targets: amd(),
		Fault:      "at -O0 the code generator crashes on a variable index into a vector of three",
		Upstream:   "EXTRACT_VECTOR_ELT in SIISelLowering.cpp",
		Workaround: Workaround{Pass: "choices among the lanes stand in for it"},
	}, {
		ID: ShortSaturation, In: LLVM, Releases: Releases{From: 23}, Targets: amdBefore(11),
		Fault:      "a float that is clamped to a short always gives one of the limits",
		Upstream:   "llvm-project 211703",
		Workaround: Workaround{Pass: "it goes by way of an int"},
	}, {
		ID: SelectOnNaN, In: LLVM, Targets: amd(),
		Fault:      "a choice of K unless x is below or above K gives x for a NaN",
		Upstream:   "llvm-project 213029",
		Workaround: Workaround{Pass: "a fence hides the constant of the comparison"},
	}, {
		ID: Median, In: LLVM, Releases: Releases{From: 16}, Targets: amd(),
		Fault:      "the median of a constant and two floats, made of `fmin` and `fmax`, is the least of them if one is a NaN",
		Upstream:   "FPMed3Pat in SIInstructions.td",
		Workaround: Workaround{Pass: "a fence hides one operand"},
	}, {
		ID: DenormalRoot, In: LLVM, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "the square root of a denormal float is 0",
		Upstream:   "FSQRT in SIISelLowering.cpp",
		Workaround: Workaround{Pass: "the operand is scaled"},
	}, {
		ID: PackedZero, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "a half that is packed with a constant -0 is packed with +0",
		Upstream:   "the patterns for build_vector in SIInstructions.td",
		Workaround: Workaround{Pass: "a fence hides the zero"},
	}, {
		ID: RoundedZero, In: LLVM, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "`round` gives +0 for a small negative number",
		Upstream:   "LowerFROUND in AMDGPUISelLowering.cpp",
		Workaround: Workaround{Pass: "the sign is copied from the operand"},
	}, {
		ID: NegatedClamp, In: LLVM, Targets: amd(),
		Fault:      "a NaN that is clamped with `fmin` and `fmax` and then negated gives the other limit",
		Upstream:   "performFNegCombine in AMDGPUISelLowering.cpp",
		Workaround: Workaround{Pass: "a fence follows the clamp"},
	}, {
		ID: ZeroMinus, In: LLVM, Targets: amd(),
		Fault:      "`0 - x` becomes `-x`, which is -0 for 0",
		Upstream:   "SelectVOP3ModsImpl in AMDGPUISelDAGToDAG.cpp",
		Workaround: Workaround{Pass: "a fence hides the zero"},
	}, {
		ID: TiedZeros, In: LLVM, Targets: amd(),
		Fault:      "`x < 0 ? x : 0` becomes a minimum, which is -0 for -0",
		Upstream:   "llvm-project 220519; visitSelect in SelectionDAGBuilder.cpp",
		Workaround: Workaround{Pass: "a fence hides one arm"},
	}, {
		ID: NarrowedProduct, In: LLVM, Targets: amd(),
		Fault:      "a product that is converted to half loses the sign of zero, or is flushed",
		Upstream:   "llvm-project 214544, 224911",
		Workaround: Workaround{Pass: "a fence goes before the conversion"},
	}, {
		ID: NarrowedSign, In: LLVM, Releases: Releases{Fixed: 23}, Targets: amd(),
		Fault:      "`copysign` of halves takes the wrong bit from a vector of doubles",
		Upstream:   "llvm-project 203492",
		Workaround: Workaround{Pass: "a fence follows the conversion"},
	}, {
		ID: HalfDot, In: LLVM, Releases: Releases{From: 17}, Targets: amd(),
		Fault:      "two contracted products of halves become a dot product, though their lanes may be the same or denormal",
		Upstream:   "llvm-project 205101, 217646",
		Workaround: Workaround{Pass: "`v_dot2` is selected only where the source asks for it"},
	}, {
		ID: Fraction, In: LLVM, Targets: amd(),
		Fault:      "a fraction that is worked out by hand gives NaN for infinity",
		Upstream:   "llvm-project 219515",
		Workaround: Workaround{Pass: "a fence hides its limit"},
	}, {
		ID: "amdgpu-library-calls", In: LLVM, Targets: amd(),
		Fault:      "`pow`, `powr` and `rootn` are simplified for some exponents without regard to signs and infinities",
		Upstream:   "llvm-project 200578, 200579, 205592",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-amdgpu-simplify-libcall=0"}},
	}, {
		ID: "amdgpu-work-dim", In: LLVM, Releases: Releases{From: 23}, Targets: amd(),
		Fault:      "get_work_dim is taken from a required work-group size that ends in ones",
		Upstream:   "llvm-project 211285",
		Workaround: Workaround{Supplement: "get_work_dim"},
	}}
}
