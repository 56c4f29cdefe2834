package cache

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
)

// A fact says what a path led to. Unlike a [dependency] it is for this machine only, and so can go by stamps.
type fact struct {
	path string
	stamp.Stamp
	proof proof
	// digest is set for a regular file whose proof is not byStamp.
	digest digest
	// absent has names that a folder lacks, with slashes between them.
	absent string
	// twin is as [dependency.twin].
	twin int64
	// files counts the facts after a folder's whose paths start from it.
	files int64
	// isGrouped is set for one of those while they are gathered.
	isGrouped bool
}

// A proof is how a path of the same kind shows that it is as it was.
type proof = int64

const (
	// byContents compares a file's digest, or looks for what a folder lacked.
	byContents proof = iota
	// byEither does that only if the stamp has changed.
	byEither
	// byStamp has nothing else to go by.
	byStamp
)

func (f *fact) code(c *codec) {
	c.text(&f.path)
	c.numbers(&f.Kind)
	if f.Kind == stamp.Absent {
		return
	}
	c.numbers(&f.Device, &f.Inode, &f.Size, &f.Modified, &f.Changed, &f.proof, &f.twin)
	if f.Kind == stamp.Regular {
		c.digest(&f.digest)
	} else {
		c.text(&f.absent)
		c.numbers(&f.files)
	}
}

// confirm reports whether some encoded facts all hold, and none is about an output. It stops at the first that does not.
func (d *disk) confirm(facts []byte) bool {
	const usualSize = 96
	c, twins, count := codec{data: facts, reading: true}, make(twins, len(facts)/usualSize), 0
	next := func(in stamp.Place) (f fact, holds bool) {
		if f.code(&c); c.failed {
			return f, false
		}
		now := in.Of(f.path)
		twin := twins.of(now, count)
		count++
		return f, now.Kind == f.Kind && twin == f.twin && (now.Kind != stamp.Regular || !d.outputs[now.Identity]) && d.proves(f, in.Path, now)
	}
	for len(c.data) > 0 {
		f, holds := next(stamp.Place{})
		if holds && f.files > 0 {
			folder := stamp.Enter(f.path)
			for i := int64(0); holds && i < f.files; i++ {
				_, holds = next(folder)
			}
			folder.Leave()
		}
		if !holds {
			return false
		}
	}
	return true
}

func (d *disk) proves(f fact, folder string, now stamp.Stamp) bool {
	switch {
	case f.proof != byContents && now == f.Stamp:
		return true
	case f.proof == byStamp:
		return false
	case f.Kind == stamp.Regular:
		sum, err := d.digest(place.In(folder, f.path), measure{now, secure})
		return err == nil && sum == f.digest
	}
	for name := range strings.FieldsFuncSeq(f.absent, func(r rune) bool { return r == '/' }) {
		if stamp.Of(f.path+"/"+name).Kind != stamp.Absent {
			return false
		}
	}
	return true
}

// A factFinder gathers all that one command has seen of the disk. Its paths are as this process opens them.
type factFinder struct {
	*disk
	// began is when the command did, by [stamp.Clock].
	began int64
	facts []fact
	index map[string]int
	// writtenBack has [stamp.IsWrittenBack] for each device.
	writtenBack map[int64]bool
	// conflict is set if a path was seen in two states.
	conflict bool
}

func newFactFinder(s store.Store, began int64, size int) *factFinder {
	return &factFinder{disk: newDisk("", s), began: began, facts: make([]fact, 0, size), index: make(map[string]int, size), writtenBack: map[int64]bool{}}
}

// add returns the fact about a path, which lasts until the next is added. With nothing more said, a folder need only be one.
func (ff *factFinder) add(path string, s stamp.Stamp) *fact {
	i, known := ff.index[path]
	if !known {
		i, ff.index[path] = len(ff.facts), len(ff.facts)
		ff.facts = append(ff.facts, fact{path: path, Stamp: s})
	}
	f := &ff.facts[i]
	// A folder in which others write has a new stamp at each look, and the first is what a listing goes by.
	ff.conflict = ff.conflict || f.Stamp != s && (s.Kind != stamp.Folder || f.Kind != s.Kind || f.Identity != s.Identity)
	return f
}

// look returns the stamp that a path was seen with, or else has now. What is there becomes a fact.
func (ff *factFinder) look(path string) stamp.Stamp {
	if i, known := ff.index[path]; known {
		return ff.facts[i].Stamp
	}
	s := stamp.Of(path)
	if s.Kind != stamp.Absent {
		ff.add(path, s)
	}
	return s
}

// isTrusted reports that a stamp stands for what the command saw, at any time since it began, and will in later ones.
func (ff *factFinder) isTrusted(f *fact) bool {
	if ff.isLocal(f.path, f.Stamp) {
		return f.IsSettledAt(ff.began)
	}
	return f.IsSettledAt(ff.began) && f.IsTrusted(f.path)
}

// mayGoUnread reports a regular file that need not be read again while its stamp lasts. The inode cache takes a large one so anyway.
func (ff *factFinder) mayGoUnread(f *fact) bool {
	const writeBack = int64(time.Minute)
	if f.Size >= large {
		return ff.isTrusted(f)
	}
	if _, known := ff.writtenBack[f.Device]; !known {
		ff.writtenBack[f.Device] = stamp.IsWrittenBack(f.path)
	}
	return ff.writtenBack[f.Device] && f.Precedes(ff.began-writeBack)
}

// encode gives each fact its proof, and fails if one has none.
func (ff *factFinder) encode() (_ []byte, ok bool) {
	ff.groupAbsent()
	within := ff.groupFiles()
	for i := range ff.facts {
		if f := &ff.facts[i]; f.path != "" && !ff.chooseProof(f) {
			return nil, false
		}
	}
	c, twins, count := codec{data: make([]byte, 0, 96*len(ff.facts))}, twins{}, 0
	write := func(f fact) {
		f.twin = twins.of(f.Stamp, count)
		f.code(&c)
		count++
	}
	for _, f := range ff.facts {
		if f.path == "" || f.isGrouped {
			continue
		}
		files := within[f.Identity]
		delete(within, f.Identity)
		f.files = int64(len(files))
		write(f)
		for _, i := range files {
			file := ff.facts[i]
			file.path = filepath.Base(file.path)
			write(file)
		}
	}
	return c.data, !ff.conflict
}

// groupFiles returns the facts about the files of each folder that has several. They are then found by one step and not ten,
// and only once where the folder has two paths, as that of the C++ library has.
func (ff *factFinder) groupFiles() map[stamp.Identity][]int {
	const fewest = 4
	var paths orderedSet
	byPath := map[string][]int{}
	// The source stays in front, where a lookup learns at once that it has been edited.
	source := slices.IndexFunc(ff.facts, func(f fact) bool { return f.Kind == stamp.Regular })
	for i, f := range ff.facts {
		if f.Kind == stamp.Regular && i != source {
			folder, _ := splitPath(f.path)
			paths.add(folder)
			byPath[folder] = append(byPath[folder], i)
		}
	}
	type entry struct {
		stamp.Stamp
		folder stamp.Identity
		name   string
		digest digest
		proof  proof
	}
	within, listed := map[stamp.Identity][]int{}, map[entry]bool{}
	for _, path := range paths.items {
		if len(byPath[path]) < fewest {
			continue
		}
		folder := ff.look(path)
		ff.conflict = ff.conflict || folder.Kind != stamp.Folder
		for _, i := range byPath[path] {
			f := &ff.facts[i]
			f.isGrouped = true
			if e := (entry{f.Stamp, folder.Identity, filepath.Base(f.path), f.digest, f.proof}); !listed[e] {
				within[folder.Identity], listed[e] = append(within[folder.Identity], i), true
			}
		}
	}
	return within
}

// splitPath is [filepath.Split] for paths that are opened.
func splitPath(path string) (folder, name string) {
	folder, name = filepath.Split(strings.TrimRight(path, "/"))
	return cmp.Or(strings.TrimRight(folder, "/"), folder+"."), name
}

func (ff *factFinder) chooseProof(f *fact) (ok bool) {
	switch {
	case f.Kind == stamp.Special:
		f.proof = byStamp
	case f.proof == byStamp, f.Kind == stamp.Regular && f.digest == digest{}:
		f.proof = byStamp
		return f.Kind == stamp.Absent || ff.isTrusted(f)
	case f.Kind == stamp.Regular:
		if ff.mayGoUnread(f) {
			f.proof = byEither
		}
		// The planner has read it too, and must have seen what the digest is of.
		return ff.isLocal(f.path, f.Stamp) && f.Precedes(ff.began) || ff.isTrusted(f)
	}
	return true
}

// groupAbsent has a folder's stamp stand for the names that it lacks, and clears their paths. CUDA's headers could be shadowed in a thousand places.
func (ff *factFinder) groupAbsent() {
	lacking := map[string]*orderedSet{}
	for i := range ff.facts {
		if ff.facts[i].Kind != stamp.Absent {
			continue
		}
		// A link that leads nowhere can come to lead somewhere with no change to its folder.
		folder, name := ff.firstMissing(ff.facts[i].path)
		if s := ff.look(folder); name == "" || s.Kind != stamp.Folder || !ff.isLocal(folder, s) || !s.IsSettledAt(ff.began) || stamp.OfLink(folder+"/"+name).Kind != stamp.Absent {
			continue
		}
		if lacking[folder] == nil {
			lacking[folder] = new(orderedSet)
		}
		lacking[folder].add(name)
		ff.facts[i].path = ""
	}
	for folder, names := range lacking {
		f := &ff.facts[ff.index[folder]]
		f.absent, f.proof = strings.Join(names.items, "/"), max(f.proof, byEither)
	}
}

// firstMissing returns the last part of a path that leads somewhere, and the name after it.
func (ff *factFinder) firstMissing(path string) (folder, name string) {
	for {
		folder, name = splitPath(path)
		if name == "" || name == "." || ff.look(folder).Kind != stamp.Absent {
			return folder, name
		}
		path = folder
	}
}
