package errata

// The errata of LLVM's NVPTX back end that code asks for by name.
const (
	PaddedVariable    ID = "nvptx-padded-variable"
	FloatSplat        ID = "nvptx-float-splat"
	HalfVariable      ID = "nvptx-half-variable"
	LargeLoad         ID = "nvptx-large-load"
	MoveBetweenSpaces ID = "nvptx-move-between-spaces"
	ByteVectorLoad    ID = "nvptx-byte-vector-load"
	PackedArgument    ID = "nvptx-packed-argument"
	BytePairArgument  ID = "nvptx-byte-pair-argument"
	BitVectorArgument ID = "nvptx-bit-vector-argument"
	EmptyArgument     ID = "nvptx-empty-argument"
	OddArgument       ID = "nvptx-odd-argument"
	NegativeOffset    ID = "nvptx-negative-offset"
	CommentBytes      ID = "nvptx-comment-bytes"
	LocalTable        ID = "nvptx-local-table"
	GuardedShift      ID = "nvptx-guarded-shift"
	WideShift         ID = "nvptx-wide-shift"
	AbsoluteMinimum   ID = "nvptx-absolute-minimum"
	SignedBit         ID = "nvptx-signed-bit"
	SignedBitToBfloat ID = "nvptx-signed-bit-to-bfloat"
	SignedField       ID = "nvptx-signed-field"
	LongField         ID = "nvptx-long-field"
	SwappedBytes      ID = "nvptx-swapped-bytes"
	FloatToBit        ID = "nvptx-float-to-bit"
	ChosenZero        ID = "nvptx-chosen-zero"
	PairComparison    ID = "nvptx-pair-comparison"
	HalfVectorLoad    ID = "nvptx-half-vector-load"
	LoneHalf          ID = "nvptx-lone-half"
	BfloatFlush       ID = "nvptx-bfloat-flush"
	UnoptimisedKernel ID = "nvptx-unoptimised-kernel"
	MergedLoads       ID = "nvptx-merged-loads"
)

func inNVPTXVariables() []Erratum {
	return []Erratum{{
		ID: PaddedVariable, In: LLVM, Targets: nvidia(),
		Fault:      "a variable and its initial value lack the padding of a three-lane vector or an odd integer, and lanes of one bit take a byte",
		Upstream:   "llvm-project 201246, 183628, 197135",
		Workaround: Workaround{Pass: "the variable's type is filled out"},
	}, {
		ID: FloatSplat, In: LLVM, Releases: Releases{From: 23}, Targets: nvidia(),
		Fault:      "a vector of equal floats in a table is written as zeros, also in the table that a switch becomes",
		Upstream:   "llvm-project 182544",
		Workaround: Workaround{Pass: "tables hold the same bits as integers, and such a switch stays one"},
	}, {
		ID: HalfVariable, In: LLVM, Targets: nvidia(),
		Fault:      "a variable of type half or bfloat loses its initial value",
		Upstream:   "llvm-project 222240",
		Workaround: Workaround{Pass: "it holds the same bits as an integer"},
	}}
}

func inNVPTXCopies() []Erratum {
	return []Erratum{{
		ID: LargeLoad, In: LLVM, Targets: nvidia(),
		Fault:      "a value of 128 bytes that is loaded and later stored is read only at the store, so a swap of double16 loses one side",
		Upstream:   "llvm-project 201177, for overlaps only",
		Workaround: Workaround{Pass: "the value is held in registers"},
	}, {
		ID: MoveBetweenSpaces, In: LLVM, Targets: nvidia(),
		Fault:      "a memmove between address spaces is dropped, and with it a copy of a struct of 128 bytes through a variable",
		Upstream:   "llvm-project 200469",
		Workaround: Workaround{Pass: "both pointers become generic"},
	}, {
		ID: ByteVectorLoad, In: LLVM, Releases: Releases{From: 16, Fixed: 22}, Targets: nvidia(),
		Fault:      "16 consecutive bytes are loaded as if they were aligned",
		Upstream:   "llvm-project 67322",
		Workaround: Workaround{Pass: "they are loaded singly"},
	}, {
		ID: PackedArgument, In: LLVM, Releases: Releases{Fixed: 22}, Targets: nvidia(),
		Fault:      "the fields of a packed argument or result are accessed as if they were aligned",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelLowering.cpp",
		Workaround: Workaround{Pass: "it travels as plain words"},
	}, {
		ID: BytePairArgument, In: LLVM, Releases: Releases{From: 16, Fixed: 22}, Targets: nvidia(),
		Fault:      "a char2 in an argument or a result is taken to have four bytes",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelLowering.cpp",
		Workaround: Workaround{Pass: "it travels as plain words"},
	}, {
		ID: BitVectorArgument, In: LLVM, Targets: nvidia(),
		Fault:      "a vector of bool in an argument or a result is taken to have a byte for each lane",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelLowering.cpp",
		Workaround: Workaround{Pass: "it travels as plain words"},
	}, {
		ID: EmptyArgument, In: LLVM, Targets: nvidia(),
		Fault:      "an empty struct of C, as an argument or a result, gives PTX that does not assemble",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXAsmPrinter.cpp",
		Workaround: Workaround{Pass: "it travels as one byte"},
	}, {
		ID: OddArgument, In: LLVM, Targets: nvidia(),
		Fault:      "a kernel's parameter of an odd width, such as `_BitInt(33)`, gets a type that PTX lacks",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXAsmPrinter.cpp",
		Workaround: Workaround{Pass: "it travels as plain words"},
	}, {
		ID: NegativeOffset, In: LLVM, Targets: nvidia(),
		Fault:      "an initial value that points before a variable is written as `x-4`, which ptxas refuses",
		Upstream:   "printMCExpr in NVPTXAsmPrinter.cpp",
		Workaround: Workaround{Pass: "it becomes `x+-4`"},
	}, {
		ID: LocalTable, In: LLVM, Targets: nvidia(),
		Fault:      "a switch among local arrays becomes a table of their addresses, which PTX cannot hold",
		Upstream:   "validLookupTableConstant in SimplifyCFG.cpp",
		Workaround: Workaround{Pass: "switches stay branches where the module passes such an address around"},
	}, {
		ID: CommentBytes, In: LLVM, Targets: nvidia(),
		Fault:      "with -g, comments quote a source's path, and ptxas refuses any byte that is not ASCII",
		Upstream:   "emitDwarfLocDirective in MCAsmStreamer.cpp",
		Workaround: Workaround{Pass: "such characters become `?`"},
	}}
}

func inNVPTXArithmetic() []Erratum {
	return []Erratum{{
		ID: GuardedShift, In: LLVM, Releases: Releases{From: 22, Fixed: 23}, Targets: nvidia(),
		Fault:      "in n < 64 ? x << n : 0, the upper 32 bits of n are ignored",
		Upstream:   "llvm-project 201165",
		Workaround: Workaround{Pass: "the count is masked, which keeps the comparison"},
	}, {
		ID: WideShift, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "a signed number that is widened and shifted left by 15 or 31 changes its sign",
		Upstream:   "llvm-project 200924",
		Workaround: Workaround{Pass: "the product that stands for the shift is negated"},
	}, {
		ID: MergedLoads, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "loads of a vector of bytes and of a vector of shorts from one address are taken for the same",
		Upstream:   "getMemIntrinsicNode in SelectionDAG.cpp",
		Workaround: Workaround{Pass: "the bytes are loaded singly"},
	}, {
		ID: SignedField, In: LLVM, Releases: Releases{Fixed: 22}, Targets: nvidia(),
		Fault:      "a signed shift of a masked value brings in zeros",
		Upstream:   "tryBFE in NVPTXISelDAGToDAG.cpp",
		Workaround: Workaround{Pass: "the mask is applied after the shift"},
	}, {
		ID: LongField, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "a mask after a signed shift of a long by more than 32 loses the copies of the sign",
		Upstream:   "tryBFE in NVPTXISelDAGToDAG.cpp",
		Workaround: Workaround{Pass: "the field is taken as a signed one, and masked"},
	}, {
		ID: SwappedBytes, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "reversed bytes are wrong where only some are used",
		Upstream:   "SimplifyDemandedBits in TargetLowering.cpp",
		Workaround: Workaround{Pass: "`prmt` reverses them"},
	}, {
		ID: AbsoluteMinimum, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "abs of the least integer becomes an instruction whose result ptxas takes to be positive",
		Upstream:   "llvm-project 183851",
		Workaround: Workaround{Pass: "a negation and a maximum stand in for it"},
	}, {
		ID: SignedBit, In: LLVM, Releases: Releases{Fixed: 22}, Targets: nvidia(),
		Fault:      "the -1 of a true condition becomes 1 as a float",
		Upstream:   "llvm-project 110866",
		Workaround: Workaround{Pass: "the condition is widened first"},
	}, {
		ID: SignedBitToBfloat, In: LLVM, Releases: Releases{From: 22, Fixed: 23}, Targets: nvidia(),
		Fault:      "the same, as a bfloat",
		Upstream:   "llvm-project 188118",
		Workaround: Workaround{Pass: "the condition is widened first"},
	}, {
		ID: FloatToBit, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "a float that is converted to an integer of one bit gives the opposite bit",
		Upstream:   "llvm-project 200718",
		Workaround: Workaround{Pass: "it is converted to an int first"},
	}, {
		ID: ChosenZero, In: LLVM, Targets: nvidia(),
		Fault:      "`x < 0 ? x : 0` becomes a minimum, which is -0 for -0; from 23, `0 - x` in such a choice also becomes `-x`",
		Upstream:   "llvm-project 220519",
		Workaround: Workaround{Pass: "the choice stays one"},
	}, {
		ID: PairComparison, In: LLVM, Releases: Releases{From: 16, Fixed: 22}, Targets: nvidia(),
		Fault:      "the code generator crashes on a comparison of short2 or half2",
		Upstream:   "llvm-project 65432",
		Workaround: Workaround{Pass: "each lane is compared by itself"},
	}, {
		ID: HalfVectorLoad, In: LLVM, Releases: Releases{Fixed: 22}, Targets: nvidia(),
		Fault:      "a half8 or half16 that is loaded and widened is not converted",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelLowering.cpp",
		Workaround: Workaround{Pass: "each lane is widened by itself"},
	}, {
		ID: LoneHalf, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "the code generator crashes on setting a lane of halves whose neighbour has no value, as the last of a half3",
		Upstream:   "scalar_to_vector of v2f16 has no pattern in NVPTXInstrInfo.td",
		Workaround: Workaround{Pass: "the vector is built afresh from its lanes"},
	}, {
		ID: BfloatFlush, In: LLVM, Targets: nvidia(),
		Fault:      "where denormals are flushed, arithmetic on bfloat gives PTX that does not assemble",
		Upstream:   "llvm-project 211128",
		Workaround: Workaround{Pass: "those instructions lose .ftz"},
	}}
}

func inNVPTXOptions() []Erratum {
	return []Erratum{{
		ID: UnoptimisedKernel, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "at -O0 the code generator crashes on a kernel that takes a local or constant pointer, or a sampler",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXLowerArgs.cpp",
		Workaround: Workaround{Pass: "code is generated at -O1"},
	}, {
		ID: "nvptx-file-directive", In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "with -g, .file has a folder, which ptxas refuses",
		Upstream:   "clang/lib/Driver/ToolChains/Clang.cpp",
		Workaround: Workaround{BackEnd: []string{"-fno-dwarf-directory-asm"}},
	}, {
		ID: "nvptx-call-sites", In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "with -g, the code generator crashes on a call that is not inlined, as it tries to describe it in DWARF 5",
		Upstream:   "llvm/lib/CodeGen/AsmPrinter/DwarfDebug.cpp, constructCallSiteEntryDIEs",
		Workaround: Workaround{FrontEnd: []string{"-fdebug-default-version=2"}},
	}, {
		ID: "nvptx-loop-vectoriser", In: LLVM, Releases: Releases{From: 23}, Targets: nvidia(),
		Fault:      "the loop vectoriser takes exponential time on long chains of arithmetic, as in a loop that calls libclc's pown",
		Upstream:   "llvm/lib/Transforms/Vectorize/VPlanUtils.cpp, onlyFirstLaneUsed",
		Workaround: Workaround{BackEnd: []string{"-mllvm", "-vectorize-loops=false"}},
	}}
}
