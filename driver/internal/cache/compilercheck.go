package cache

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
)

// A program is what is known of a tool for as long as the stamps of its files stay the same.
type program struct {
	// isWrapper is set if it runs another program, or may. Nothing that it says or makes is then kept.
	isWrapper bool
	// version is its answer to --version.
	version string
	// files are the tool and all the libraries that it loads. Debian's clang is a small stub, and the compiler
	// is in libLLVM and libclang-cpp, which folds constants with the system's libm.
	files []snapshot
	// rivals and folders are the places where other libraries could come to be preferred.
	rivals  []snapshot
	folders []libraryFolder
	// digest is that of the files, and sharedDigest leaves out any that [isAside]. Both are zero until needed.
	digest, sharedDigest digest

	// isSettled is set if the stamps can be trusted, so that all this can be kept.
	isSettled bool
}

func (p *program) code(c *codec) {
	c.flag(&p.isWrapper)
	c.text(&p.version)
	list(c, &p.files, (*snapshot).code)
	list(c, &p.rivals, (*snapshot).code)
	list(c, &p.folders, func(f *libraryFolder, c *codec) {
		f.code(c)
		list(c, &f.rivals, (*snapshot).code)
	})
	c.digest(&p.digest)
	c.digest(&p.sharedDigest)
}

func (s *snapshot) code(c *codec) {
	c.text(&s.path)
	c.numbers(&s.Device, &s.Inode, &s.Kind, &s.Size, &s.Modified, &s.Changed)
}

// watched returns the files whose change would make it another program.
func (p *program) watched() []snapshot {
	files := slices.Concat(p.files, p.rivals)
	for _, folder := range p.folders {
		files = append(files, folder.rivals...)
	}
	return files
}

// A toolRecord guards a program, which is examined once and whose digests are taken once.
type toolRecord struct {
	sync.Mutex
	*program
}

// withProgram lends what is known of a tool to a function.
func (c *Digester) withProgram(ctx context.Context, path string, use func(*program) error) error {
	path = c.disk.resolve(path)
	entry, _ := c.seen.tools.LoadOrStore(path, new(toolRecord))
	record := entry.(*toolRecord)
	record.Lock()
	defer record.Unlock()
	if record.program == nil {
		p, err := c.recall(ctx, path)
		if err != nil {
			return err
		}
		record.program = p
	}
	return use(record.program)
}

func (c *Digester) programKey(path string) store.Key {
	return store.NewHasher("program", path, environ.Get(c.env, "LD_LIBRARY_PATH"), environ.Get(c.env, "LD_PRELOAD")).Key()
}

func (c *Digester) remember(p *program) {
	if p.isSettled {
		c.disk.store.Put(c.programKey(p.files[0].path), encode(p.code))
	}
}

func (c *Digester) recall(ctx context.Context, path string) (*program, error) {
	p := &program{isSettled: true}
	if value, ok := c.disk.store.Get(c.programKey(path)); ok && decode(value, p.code) && c.isCurrent(p) {
		return p, nil
	}
	if runner.IsWrapper(path) {
		return &program{isWrapper: true}, nil
	}
	// Examining a program is worth while only if it need not be done again.
	if !c.disk.store.Writable() {
		return nil, errUnwritable
	}
	p, err := c.examine(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what %s runs: %w", path, err)
	}
	c.remember(p)
	return p, nil
}

func (c *Digester) isCurrent(p *program) bool {
	differs := func(then snapshot) bool { return c.look(then.path).Stamp != then.Stamp }
	return !slices.ContainsFunc(p.files, differs) && !slices.ContainsFunc(p.rivals, differs) &&
		!slices.ContainsFunc(p.folders, func(f libraryFolder) bool { return differs(f.snapshot) && slices.ContainsFunc(f.rivals, differs) })
}

// witnesses returns the files that show each program so far to be current, unless one has none that would.
func (c *Digester) witnesses() (files []snapshot, ok bool) {
	for _, entry := range c.seen.tools.Range {
		record := entry.(*toolRecord)
		record.Lock()
		p := record.program
		if ok = p != nil && p.isSettled && !p.isWrapper; ok {
			files = append(append(files, p.files...), p.rivals...)
			for _, folder := range p.folders {
				if c.look(folder.path).Stamp == folder.Stamp {
					files = append(files, folder.snapshot)
				} else {
					files = append(files, folder.rivals...)
				}
			}
		}
		record.Unlock()
		if !ok {
			return nil, false
		}
	}
	slices.SortStableFunc(files, func(a, b snapshot) int { return strings.Compare(a.path, b.path) })
	return files, true
}

// examine watches a program run. A wrapper may know the answer to --version, but has to pass on an option that no tool has.
func (c *Digester) examine(ctx context.Context, path string) (*program, error) {
	p := &program{files: []snapshot{c.look(path)}}
	watch := func(option string) (answer string, alone bool, err error) {
		cmd := exec.CommandContext(ctx, path, option)
		cmd.Dir, cmd.Env, cmd.WaitDelay = c.disk.dir, environ.ForTool(c.env), time.Second
		return runWatched(cmd)
	}
	var refusesAlone bool
	var running sync.WaitGroup
	running.Go(func() { _, refusesAlone, _ = watch("-print-nothing-known") })
	errLoading := c.readLibraries(ctx, p, path)
	version, answersAlone, err := watch("--version")
	running.Wait()
	p.version, p.isWrapper = version, !answersAlone || !refusesAlone
	p.isSettled = !slices.ContainsFunc(p.watched(), func(f snapshot) bool { return !f.IsTrusted(c.disk.resolve(f.path)) })
	// A wrapper that fails may not have come as far as its tool.
	return p, errors.Join(errLoading, err, context.Cause(ctx))
}

// identify returns a tool with its digests.
func (c *Digester) identify(ctx context.Context, path string) (identified program, err error) {
	err = c.withProgram(ctx, path, func(p *program) (err error) {
		if p.isWrapper {
			return fmt.Errorf("%s is a wrapper, and tricc cannot tell what it runs; name the real program instead", path)
		}
		if p.digest == (digest{}) {
			err = c.measure(p)
		}
		identified = *p
		return err
	})
	return identified, err
}

func (c *Digester) measure(p *program) (err error) {
	if !c.disk.store.Writable() {
		return errUnwritable
	}
	all, shared := store.NewHasher(), store.NewHasher()
	p.files = slices.Clone(p.files) // earlier copies of the program may be in use
	for i := range p.files {
		file := &p.files[i]
		file.method = quick
		if file.digest, err = c.disk.digest(file.path, measure{file.Stamp, quick}); err != nil {
			return err
		}
		all.Bytes(file.digest[:])
		if i == 0 || !isAside(file.path) {
			shared.Bytes(file.digest[:])
		}
	}
	p.digest, p.sharedDigest = all.Key(), shared.Key()
	c.remember(p)
	return nil
}

// Stamps returns a function whose key for a program changes with any of the files that it loads in a folder.
func (c Cache) Stamps(dir string) func(ctx context.Context, path string) (store.Key, error) {
	digester := sync.OnceValue(func() *Digester { return c.digesterIn(dir) })
	return func(ctx context.Context, path string) (key store.Key, err error) {
		err = digester().withProgram(ctx, path, func(p *program) error {
			switch {
			case p.isWrapper:
				return fmt.Errorf("%s is a wrapper", path)
			case !p.isSettled:
				return fmt.Errorf("%s or a library of its has just changed, or is on a disk that would not show a change", path)
			}
			h := store.NewHasher()
			for _, file := range p.watched() {
				h.Numbers(file.Numbers()...)
			}
			key = h.Key()
			return nil
		})
		return key, err
	}
}
