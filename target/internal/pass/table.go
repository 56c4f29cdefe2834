package pass

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

// table lists all passes, in the order in which they run.
func table() []pass {
	var (
		amd    = []target.Family{target.AMDGPU}
		nvidia = []target.Family{target.NVPTX}
		spirv  = []target.Family{target.SPIRV}
		vulkan = []target.Family{target.Vulkan}
		gpus   = []target.Family{target.AMDGPU, target.NVPTX}
		direct = []target.Family{target.AMDGPU, target.NVPTX, target.Vulkan}                            // no runtime supplies their built-in functions
		known  = []target.Family{target.AMDGPU, target.NVPTX, target.SPIRV, target.SPIR, target.Vulkan} // an object may have no target yet
	)
	return []pass{
		{name: "mark-kernels", in: NormalizeC, run: module.markKernels},
		{name: "infer-prototypes", in: NormalizeC, edit: module.inferPrototypes},
		{name: "spir-convention", in: NormalizeC, on: spirv, edit: module.useSPIRConvention},
		{name: "start-main", in: NormalizeC, run: module.startMain},
		{name: "check-kernel-calls", in: NormalizeC, run: module.checkKernelCalls},
		{name: "check-kernels", in: NormalizeC, run: module.checkKernels},
		{name: "bind-arguments", in: NormalizeC, edit: module.bindArguments},
		{name: "check-variables", in: NormalizeC, run: module.checkVariables},
		{name: "place-variables", in: NormalizeC, run: module.placeVariables},
		{name: "place-formats", in: NormalizeC, on: spirv, run: module.placeFormats},
		{name: "claim-opencl", in: NormalizeC, on: spirv, edit: module.claimOpenCL},

		{name: "share-templates", in: NormalizeCUDA, edit: module.shareTemplates},
		{name: "order-variables", in: NormalizeCUDA, edit: module.orderVariables},
		{name: "cuda-attributes", in: NormalizeCUDA, on: nvidia, run: module.takeCUDAAttributes},
		{name: "hide-cuid", in: NormalizeCUDA, edit: module.hideCUID},
		{name: "forget-offsets", in: NormalizeCUDA, edit: module.forgetOffsets},
		{name: "register-limits", in: NormalizeCUDA, on: nvidia, run: module.adoptRegisterLimits},
		{name: "claim-hip", in: NormalizeCUDA, on: amd, edit: module.claimHIP},
		{name: "expose-symbols", in: NormalizeCUDA, on: spirv, edit: module.exposeSymbols},
		{name: "cast-arguments", in: NormalizeCUDA, on: spirv, edit: module.castArguments},
		{name: "bind-arguments", in: NormalizeCUDA, on: spirv, edit: module.bindArguments},
		{name: "place-formats", in: NormalizeCUDA, on: spirv, run: module.placeFormats},
		{name: "claim-opencl", in: NormalizeCUDA, on: spirv, edit: module.claimOpenCL},
		{name: "mark-warps", in: NormalizeCUDA, on: spirv, edit: module.markWarps},
		{name: "strict-rounding", in: NormalizeCUDA, edit: module.keepStatedRoundings},
		{name: "note-read-only-loads", in: NormalizeCUDA, on: nvidia, edit: module.noteReadOnlyLoads},

		{name: "bind-built-ins", in: Lower, edit: module.bindBuiltIns}, // after the link, as another file may have a shim

		// These come before anything is dropped.
		{name: "specialize", in: Object | Lower, run: module.specialize},
		{name: "lower-decorations", in: Object | Lower, run: module.lowerDecorations},
		{name: "resolve-aliases", in: Lower, run: module.resolveAliases}, // which may add kernels
		{name: "evaluate-constructors", in: Lower, run: module.evaluateConstructors},
		{name: "forget-block-functions", in: Object | Lower, on: []target.Family{target.SPIRV, target.Vulkan}, edit: module.forgetBlockFunctions},
		{name: "store-addresses", in: Object | Lower, on: known, edit: module.storeInitialAddresses},
		{name: "drop-main", in: Lower, edit: module.dropMain},
		{name: "answer-probes", in: Lower, edit: module.answerProbes},
		{name: "internalize", in: Object | Lower | Linked, edit: module.internalize},
		{name: "global-dce", in: Object | Lower, edit: module.eliminateDeadSymbols}, // so that only live code is refused

		{name: "lower-spirv-calls", in: Lower, on: known, run: module.lowerSPIRVCalls},
		{name: "dynamic-shared", in: Lower, on: spirv, run: module.passDynamicShared},
		{name: "access-kernels", in: Lower, on: spirv, edit: module.addAccessKernels},
		{name: "check-grid-barriers", in: Lower, run: module.checkGridBarriers},
		{name: "require-warps", in: Lower, edit: module.requireWarps},
		{name: "emulate-warps", in: Lower, on: []target.Family{target.SPIRV, target.Vulkan}, run: module.emulateWarps},
		{name: "number-sub-groups", in: Lower, on: vulkan, edit: module.numberSubGroups},
		{name: "check-stubs", in: Object | Lower, on: known, run: module.CheckStubs},
		{name: "check-processor", in: Lower, on: gpus, run: module.checkProcessor},
		{name: "check-vendor", in: Lower, on: gpus, run: module.checkVendor},
		{name: "bind-processor", in: Object, run: module.bindProcessor},
		{name: "weaken-exports", in: Object, edit: module.weakenExports},
		{name: "adopt-processor", in: Lower, on: amd, edit: module.adoptProcessor},
		{name: "lower-media", in: Lower, edit: module.lowerMediaFunctions},
		{name: "check-features", in: Lower, run: module.checkFeatures},
		{name: "check-textures", in: Lower, on: amd, run: module.checkTextures},
		{name: "check-conversions", in: Lower, run: module.checkConversions},
		{name: "check-guards", in: Lower, run: module.checkGuards},
		{name: "check-traps", in: Lower, run: module.checkTraps},
		{name: "match-pointers", in: Lower, on: direct, run: module.matchPointers},
		{name: "lower-images", in: Lower, on: vulkan, run: module.lowerImages},
		{name: "lower-extensions", in: Lower, on: []target.Family{target.AMDGPU, target.NVPTX, target.SPIRV, target.Vulkan}, run: module.lowerExtensions},
		{name: "spell-out-built-ins", in: Lower | Shader, on: vulkan, edit: module.spellOutBuiltIns}, // later for the library's own calls
		{name: "lower-work-group-scans", in: Lower, on: gpus, edit: module.lowerWorkGroupScans},
		{name: "halve-doubles", in: Shader, edit: module.roundDoublesToHalves},
		{name: "spell-out-sub-groups", in: Shader, run: module.spellOutSubGroups},
		{name: "keep-breaks", in: Object | Lower, edit: module.keepBreaksInLoops},
		{name: "check-sub-groups", in: Lower, on: gpus, run: module.checkSubGroups},
		{name: "lower-sub-groups", in: Lower, on: gpus, run: module.lowerSubGroups},
		{name: "calling-conventions", in: Lower, edit: module.adoptConventions},
		{name: "inline-kernel-calls", in: Lower, edit: module.inlineKernelCalls},
		{name: "match-library-names", in: Lower, on: amd, run: module.matchLibraryNames},
		{name: "drop-lto-flags", in: Lower, on: gpus, edit: module.dropLTOFlags},
		{name: "code-object-version", in: Lower, on: amd, run: module.adoptCodeObjectVersion},
		{name: "assume-layout", in: Lower, on: nvidia, run: module.assumeLayout},
		{name: "check-short-pointers", in: Lower, on: nvidia, run: module.checkShortPointers},
		{name: "choose-formats", in: Object | Lower, on: known, edit: module.chooseFormats},
		{name: "lower-printf", in: Object | Lower, on: amd, run: module.lowerPrintfForAMD}, // or the optimiser would, into records that are misread
		{name: "lower-printf", in: Lower, on: nvidia, run: module.lowerPrintfForNVIDIA},
		{name: "lower-printf", in: Lower, on: vulkan, run: module.lowerPrintfForVulkan},
		{name: "check-work-groups", in: Lower, on: gpus, run: module.checkWorkGroups},
		{name: "check-addresses", in: Lower, on: direct, run: module.checkInitialAddresses},
		{name: "lower-math", in: Lower, on: direct, edit: module.lowerMathIntrinsics},
		{name: "lower-loose-arithmetic", in: Lower, on: vulkan, edit: module.lowerLooseArithmetic},
		{name: "multiply-powers", in: Lower, on: direct, edit: module.multiplyPowers},
		{name: "approximate-functions", in: Lower, on: direct, edit: module.approximateFunctions},
		{name: "restrict-arguments", in: Lower, on: direct, edit: module.restrictArguments},
		{erratum: errata.InexactRemainder, in: Lower, edit: module.lowerRemainders},
		{name: "dead-declarations", in: Lower, on: direct, edit: module.dropUnusedDeclarations},
		{name: "lower-int128", in: Lower, on: direct, edit: module.lowerInt128},
		{name: "require-weak-symbols", in: Lower, on: nvidia, edit: module.requireWeakSymbols},
		{name: "legalize-names", in: Lower, on: nvidia, run: module.legalizeNames},
		{name: "check-assembly", in: Lower, on: nvidia, run: module.checkAssemblyOperands},
		{name: "analyze-needs", in: Lower, on: nvidia, edit: module.analyzeNeeds}, // before any pass adds assembly
		{name: "open-cycles", in: Lower, on: nvidia, edit: module.openCycles},
		{name: "limit-registers", in: Lower, on: nvidia, edit: module.limitRegisters},
		{name: "clusters", in: Lower, on: nvidia, run: module.requireClusters},
		{name: "work-group-sizes", in: Lower, on: nvidia, edit: module.requireWorkGroupSizes},
		{name: "label-handles", in: Lower, on: nvidia, edit: module.labelHandles},
		{name: "label-declarations", in: Lower, on: nvidia, edit: module.labelDeclarations},
		{name: "local-arguments", in: Lower, on: nvidia, edit: module.offsetLocalArguments},
		{name: "track-lanes", in: Lower, on: nvidia, edit: module.trackLanes},
		{name: "local-nulls", in: Lower, on: nvidia, edit: module.unifyLocalNulls},
		{name: "register-tiles", in: Lower, on: gpus, edit: module.keepTilesInRegisters},
		{name: "copy-in-registers", in: Lower, on: nvidia, edit: module.copyInRegisters},
		{name: "settle-kernels", in: Lower, on: nvidia, edit: module.settleKernels},
		{name: "read-only-loads", in: Lower, on: nvidia, edit: module.keepReadOnlyLoadsWhole},
		{erratum: errata.Fraction, in: Lower, edit: module.hideFractionLimits},

		// These must come before the optimiser, wherever that first runs.
		{erratum: errata.LocalTable, in: Object | Lower, edit: module.avoidLocalTables},
		{erratum: errata.TemporarySpace, in: Object | Lower, edit: module.keepTemporariesPrivate},
		{erratum: errata.NullArray, in: Object | Lower, edit: module.fillNullArrays},
		{erratum: errata.ConvertedChoice, in: Object | Lower, edit: module.hideZerosNearConversions},
		{erratum: errata.ChosenMinusZero, in: Object | Lower, edit: module.hideAllComparedZeros},
		{erratum: errata.RepeatedLimit, in: Object | Lower, edit: module.hideRepeatedLimits},
		{erratum: errata.OverlappedLoad, in: Object | Lower, edit: module.alignElements},
		{erratum: errata.MinimumOfZero, in: Object | Lower, edit: module.keepZerosOfMinima},
		{erratum: errata.UnionPadding, in: Object | Lower, edit: module.fillUnions},

		{erratum: errata.UnsignedAtomic, in: Lower, edit: module.compareUnsigned}, // whose atomics then get their scopes
		{name: "scope-atomics", in: Lower, on: nvidia, edit: module.scopeAtomics},
		{erratum: errata.OrderedAccess, in: Lower, edit: module.fenceAccesses},
		{erratum: errata.CachedAtomic, in: Lower, edit: module.unrestrictWatchers},
		{erratum: errata.AtomicScope, in: Lower, edit: module.fenceUpdates},
		{erratum: errata.AtomicScope, in: Lower, edit: module.outlineSystemAtomics},
		{erratum: errata.PackedArgument, in: Lower, edit: module.passPackedAsWords},
		{erratum: errata.BytePairArgument, in: Lower, edit: module.copyBytePairsAsWords},
		{erratum: errata.BitVectorArgument, in: Lower, edit: module.passBitVectorsAsWords},
		{erratum: errata.EmptyArgument, in: Lower, edit: module.passEmptyAsByte},
		{erratum: errata.OddArgument, in: Lower, edit: module.passOddIntegersAsWords},
		{erratum: errata.PaddedVariable, in: Lower, run: module.padVariables},
		{erratum: errata.FloatSplat, in: Lower, run: module.avoidFloatSplats},
		{erratum: errata.FloatToBit, in: Lower, edit: module.truncateToBits},
		{name: "analyze-suspects", in: Lower, on: nvidia, edit: module.analyzeSuspects}, // last, to see what the optimiser will

		{name: "narrow-work-items", in: Lower, on: vulkan, edit: module.narrowWorkItems},
		{name: "keep-float-bits", in: Lower, on: vulkan, edit: module.keepFloatBits},
		{name: "inline-pointers", in: Lower | Linked, on: vulkan, edit: module.inlinePointers},

		{name: "images", in: Shader, run: module.bindImages}, // which asks for push constants
		{name: "kernel-arguments", in: Shader, run: func(m module) error { return m.program.Arguments(m.Module, m.ArgumentLayout) }},
		{name: "logical-pointers", in: Shader, run: module.lowerPointers},

		{name: "fold-controls", in: CodeGen, on: amd, edit: module.foldControls},
		{name: "check-removed-calls", in: CodeGen, on: amd, run: module.checkRemovedCalls}, // of those that remain
		{erratum: errata.ByteDot, in: CodeGen, edit: module.withholdByteDots},              // these four before any pass adds assembly
		{erratum: errata.HalfDot, in: CodeGen, edit: module.withholdHalfDots},
		{erratum: errata.TruthTable, in: CodeGen, edit: module.withholdTruthTables},
		{erratum: errata.HalfRegisters, in: CodeGen, edit: module.withholdHalfRegisters},
		{erratum: errata.OddVectorIndex, in: CodeGen, edit: module.chooseOddLanes},
		{erratum: errata.ByteIndex, in: CodeGen, edit: module.chooseWrittenBytes},
		{erratum: errata.TestedBit, in: CodeGen, edit: module.hideBitIndexes},
		{erratum: errata.IndexedLoad, in: CodeGen, edit: module.hideIndexedLoads},
		{erratum: errata.PermutedSign, in: CodeGen, edit: module.hideSignBytes},
		{erratum: errata.OrOnes, in: CodeGen, edit: module.hideWordsOfOnes},
		{erratum: errata.MergedCarry, in: CodeGen, edit: module.hideCarriedWords},
		{erratum: errata.UniformCarry, in: CodeGen, edit: module.hideAddedFlags},
		{erratum: errata.UnsignedProduct, in: CodeGen, edit: module.hideUnsignedFactors},
		{erratum: errata.PackedConstant, in: CodeGen, edit: module.hideUnequalLanes},
		{erratum: errata.SelectedDivision, in: CodeGen, edit: module.widenRemainders},
		{erratum: errata.SelectedDivision, in: CodeGen, edit: module.hideDividends},
		{erratum: errata.CountedWords, in: CodeGen, edit: module.hideCountedWords},
		{erratum: errata.PackedCount, in: CodeGen, edit: module.defineNarrowCounts},
		{erratum: errata.NarrowCount, in: CodeGen, edit: module.hideNarrowCounts},
		{erratum: errata.ShortSaturation, in: CodeGen, edit: module.widenSaturation},
		{erratum: errata.TiedZeros, in: CodeGen, edit: module.hideTiedZeros},
		{erratum: errata.ZeroMinus, in: CodeGen, edit: module.hideAddedZeros},
		{erratum: errata.SelectOnNaN, in: CodeGen, edit: module.hideUnequalConstants},
		{erratum: errata.Median, in: CodeGen, edit: module.hideMedians},
		{erratum: errata.DenormalRoot, in: CodeGen, edit: module.scaleRoots},
		{erratum: errata.PackedZero, in: CodeGen, edit: module.hideHalfZeros},
		{erratum: errata.RoundedZero, in: CodeGen, edit: module.signRoundings},
		{erratum: errata.NegatedClamp, in: CodeGen, edit: module.hideNegatedClamps},
		{erratum: errata.NarrowedSign, in: CodeGen, edit: module.hideNarrowedSigns},
		{erratum: errata.NarrowedProduct, in: CodeGen, edit: module.hideNarrowedFloats},
		{erratum: errata.SharedSCC, in: CodeGen, edit: module.hideBranchConditions},
		{erratum: errata.LoopWait, in: CodeGen, edit: module.waitBeforeReleases},
		{erratum: errata.StaleScalarLoad, in: CodeGen, edit: module.clobberAfterAcquires},
		{erratum: errata.SecondTrap, in: CodeGen, edit: module.followTraps},
		{erratum: errata.IrreducibleEdge, in: CodeGen, edit: module.splitIrreducibleEdges},
		{erratum: errata.HoistedPhi, in: CodeGen, edit: module.guardJoins},

		{name: "read-only-cache", in: CodeGen, on: nvidia, edit: module.useReadOnlyCache, suspects: module.hasReadOnlyLoad},
		{erratum: errata.HalfVariable, in: CodeGen, run: module.storeHalvesAsIntegers, suspects: module.mayHaveHalfVariable},
		{erratum: errata.BytePairArgument, in: CodeGen, edit: module.passBytePairsAsWords},
		{erratum: errata.ByteVectorLoad, in: CodeGen, edit: module.loadBytesSingly},
		{erratum: errata.MergedLoads, in: CodeGen, edit: module.loadBytesApart},
		{erratum: errata.LargeLoad, in: CodeGen, edit: module.holdLargeValues, suspects: module.hasLargeCopy},
		{erratum: errata.MoveBetweenSpaces, in: CodeGen, edit: module.moveInOneSpace, suspects: module.hasLargeCopy},
		{erratum: errata.GuardedShift, in: CodeGen, edit: module.maskGuardedCounts, suspects: module.mayGuardShift},
		{erratum: errata.SwappedBytes, in: CodeGen, edit: module.permuteSwappedBytes},
		{erratum: errata.SignedField, in: CodeGen, edit: module.shiftBeforeMasking},
		{erratum: errata.SignedBit, in: CodeGen, edit: module.extendSignedBits},
		{erratum: errata.SignedBitToBfloat, in: CodeGen, edit: module.extendSignedBits, suspects: module.hasBfloat},
		{erratum: errata.ChosenZero, in: CodeGen, edit: module.keepChoicesOfZero, suspects: module.mayChooseZero},
		{erratum: errata.PairComparison, in: CodeGen, edit: module.compareShortPairs},
		{erratum: errata.HalfVectorLoad, in: CodeGen, edit: module.extendHalvesSingly},
		{erratum: errata.LoneHalf, in: CodeGen, edit: module.rebuildHalfVectors}, // last, as others set lanes
	}
}
