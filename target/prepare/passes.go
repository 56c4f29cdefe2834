package prepare

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/internal/interpret"
	"github.com/tricc/tricc/target/internal/khronos"
)

// A pass changes or checks a parsed module. It runs if the target is of its family, or if the
// tools have its erratum.
type pass struct {
	run     func(unit) error
	edit    func(unit) // in place of run, if it cannot fail
	family  target.Family
	gpus    bool // in place of a family: AMD and NVIDIA
	erratum errata.ID
	// needs reports from its text whether a module may need the pass, to spare others the parsing. Nil is all.
	needs func(text string) bool
	// suspects reports, before optimisation, a module that may come to need a pass of [Resume]. NVIDIA's
	// code generator is paused only for such a module. Nil suspects all.
	suspects func(unit) bool
}

func (p pass) step(u unit) error {
	if p.run != nil {
		return p.run(u)
	}
	p.edit(u)
	return nil
}

// beforeOptimising lists the passes for a module that will be optimised by itself, and linked later.
func beforeOptimising() []pass {
	printf := pass{run: unit.lowerPrintfForAMD, family: target.AMDGPU} // or LLVM would, into records that are misread
	return append([]pass{printf}, earlyCures()...)
}

// earlyCures lists those that must come before the optimiser, wherever that first runs.
func earlyCures() []pass {
	return []pass{
		{edit: unit.avoidLocalTables, erratum: errata.LocalTable, needs: hasLocalVariables},
		{edit: unit.keepTemporariesPrivate, erratum: errata.TemporarySpace, needs: castsAddresses},
		{edit: unit.fillNullArrays, erratum: errata.NullArray, needs: mayHaveNarrowPointerArray},
		{edit: unit.hideComparedZeros, erratum: errata.ConvertedChoice, needs: resizesFloats},
		{edit: unit.hideRepeatedLimits, erratum: errata.RepeatedLimit, needs: comparesFloats},
		{edit: unit.fillUnions, erratum: errata.UnionPadding},
	}
}

// beforePruning runs the passes that come before anything is dropped. Few modules need one, and
// their text shows that, so the rest are not parsed for it.
func beforePruning(text string, o Options) (string, error) {
	var steps []func(unit) error
	if khronos.MayApply(text) {
		steps = append(steps, func(u unit) error { return khronos.Lower(u.Module) })
	}
	if o.Lower && strings.Contains(text, " alias ") {
		steps = append(steps, unit.resolveAliases) // which may add kernels
	}
	if o.Lower && strings.Contains(text, "@"+interpret.ConstructorList) {
		steps = append(steps, func(u unit) error { return interpret.Constructors(u.Module, u.Target) })
	}
	if mayCopyAddresses(text, o.Target) {
		steps = append(steps, unit.storeInitialAddresses)
	}
	if steps == nil {
		return text, nil
	}
	return rewrite(text, o, steps...)
}

// beforeLinking lists, in order, the passes that come last before the libraries are linked.
func beforeLinking() []pass {
	return slices.Concat([]pass{
		{run: unit.adoptCodeObjectVersion, family: target.AMDGPU},
		{run: unit.assumeLayout, family: target.NVPTX},
		{run: unit.lowerPrintfForAMD, family: target.AMDGPU},
		{run: unit.lowerPrintfForNVIDIA, family: target.NVPTX},
		{run: unit.checkWorkGroups, gpus: true},
		{run: unit.checkSubGroups, gpus: true},
		{run: unit.checkInitialAddresses, gpus: true},
		{edit: unit.callExactMathematics, gpus: true},
		{edit: unit.dropUnusedDeclarations, gpus: true},
		{edit: unit.callWideArithmetic, gpus: true},
		{edit: unit.requireWeakSymbols, family: target.NVPTX},
		{run: unit.spellNames, family: target.NVPTX},
		{edit: unit.noteNeeds, family: target.NVPTX},
		{edit: unit.openCycles, family: target.NVPTX},
		{edit: unit.requireWorkGroupSizes, family: target.NVPTX},
		{edit: unit.labelHandles, family: target.NVPTX},
		{edit: unit.offsetLocalArguments, family: target.NVPTX},
		{edit: unit.nameShuffledLanes, family: target.NVPTX},
		{run: unit.unifyLocalNulls, family: target.NVPTX},
		{edit: unit.foldSquares, family: target.AMDGPU},
		{edit: unit.hideFractionLimits, erratum: errata.Fraction},
	}, earlyCures(), []pass{
		{edit: unit.compareUnsigned, erratum: errata.UnsignedAtomic},
		{edit: unit.scopeAtomics, family: target.NVPTX},
		{edit: unit.fenceAccesses, erratum: errata.OrderedAccess},
		{edit: unit.fenceUpdates, erratum: errata.AtomicScope},
		{edit: unit.outlineSystemAtomics, erratum: errata.AtomicScope},
		{edit: unit.passPackedAsWords, erratum: errata.PackedArgument},
		{edit: unit.copyBytePairsAsWords, erratum: errata.BytePairArgument},
		{edit: unit.passBitVectorsAsWords, erratum: errata.BitVectorArgument},
		{edit: unit.passEmptyAsByte, erratum: errata.EmptyArgument},
		{edit: unit.passOddIntegersAsWords, erratum: errata.OddArgument},
		{run: unit.fillVariables, erratum: errata.PaddedVariable},
		{run: unit.avoidFloatSplats, erratum: errata.FloatSplat},
		{edit: unit.truncateToBits, erratum: errata.FloatToBit},
		{edit: unit.noteSuspects, family: target.NVPTX},
	})
}

// beforeSelection lists those that [Resume] runs.
func beforeSelection() []pass {
	return []pass{
		{edit: unit.withholdByteDots, erratum: errata.ByteDot}, // these three before any pass adds assembly
		{edit: unit.withholdHalfDots, erratum: errata.HalfDot},
		{edit: unit.withholdTruthTables, erratum: errata.TruthTable},
		{edit: unit.hideSignBytes, erratum: errata.PermutedSign},
		{edit: unit.hideWordsOfOnes, erratum: errata.OrOnes},
		{edit: unit.hideCarriedWords, erratum: errata.MergedCarry},
		{edit: unit.hideUnsignedFactors, erratum: errata.UnsignedProduct},
		{edit: unit.hideUnequalLanes, erratum: errata.PackedConstant},
		{edit: unit.hideDividends, erratum: errata.SelectedDivision},
		{edit: unit.hideCountedWords, erratum: errata.CountedWords},
		{edit: unit.hideNarrowCounts, erratum: errata.NarrowCount},
		{edit: unit.widenSaturation, erratum: errata.ShortSaturation},
		{edit: unit.hideTiedZeros, erratum: errata.TiedZeros},
		{edit: unit.hideAddedZeros, erratum: errata.ZeroMinus},
		{edit: unit.hideUnequalConstants, erratum: errata.SelectOnNaN},
		{edit: unit.hideNarrowedSigns, erratum: errata.NarrowedSign},
		{edit: unit.hideNarrowedFloats, erratum: errata.NarrowedProduct},
		{edit: unit.hideBranchConditions, erratum: errata.SharedSCC},
		{edit: unit.waitBeforeReleases, erratum: errata.LoopWait},
		{edit: unit.clobberAfterAcquires, erratum: errata.StaleScalarLoad},
		{edit: unit.splitIrreducibleEdges, erratum: errata.IrreducibleEdge},
		{edit: unit.guardJoins, erratum: errata.HoistedPhi},

		{run: unit.storeHalvesAsIntegers, erratum: errata.HalfVariable, suspects: unit.mayHaveHalfVariable},
		{edit: unit.passBytePairsAsWords, erratum: errata.BytePairArgument},
		{edit: unit.loadBytesSingly, erratum: errata.ByteVectorLoad},
		{edit: unit.holdLargeValues, erratum: errata.LargeLoad, suspects: unit.hasLargeCopy},
		{edit: unit.moveInOneSpace, erratum: errata.MoveBetweenSpaces, suspects: unit.hasLargeCopy},
		{edit: unit.maskGuardedCounts, erratum: errata.GuardedShift, suspects: unit.mayGuardShift},
		{edit: unit.permuteSwappedBytes, erratum: errata.SwappedBytes},
		{edit: unit.shiftBeforeMasking, erratum: errata.SignedField},
		{edit: unit.extendSignedBits, erratum: errata.SignedBit},
		{edit: unit.extendSignedBits, erratum: errata.SignedBitToBfloat, suspects: unit.hasBfloat},
		{edit: unit.keepChoicesOfZero, erratum: errata.ChosenZero, suspects: unit.mayChooseZero},
		{edit: unit.compareShortPairs, erratum: errata.PairComparison},
		{edit: unit.extendHalvesSingly, erratum: errata.HalfVectorLoad},
	}
}

// runPasses parses the module only if some pass applies.
func runPasses(text string, o Options, passes []pass) (string, error) {
	var steps []func(unit) error
	isGPU := o.Target.Family == target.AMDGPU || o.Target.Family == target.NVPTX
	for _, p := range passes {
		applies := p.gpus && isGPU || p.family != "" && p.family == o.Target.Family || slices.Contains(o.Errata, p.erratum)
		if applies && (p.needs == nil || p.needs(text)) {
			steps = append(steps, p.step)
		}
	}
	if steps == nil {
		return text, nil
	}
	return rewrite(text, o, steps...)
}
