package cache

import (
	"context"
	"crypto/sha256"
	"errors"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/runner"
)

// ExecutePart looks up all the jobs for a part of a module at once, and keeps only what they leave for others.
func (b *build) ExecutePart(ctx context.Context, p *runner.Part, compile func() (runner.Messages, error)) (runner.Messages, error) {
	a := b.partAction(ctx, p)
	if a == nil {
		return compile()
	}
	if found := a.find(a.manifest()); found != nil && !b.Verify && a.fillPart(p, found) == nil {
		b.update(func() { b.reusedParts[p.First]++ })
		return found.Messages, nil
	}
	messages, err := compile()
	if err != nil {
		return messages, err
	}
	files := p.Files
	b.keeping.Go(func() {
		if _, err := a.keep(nil, messages, func(path string) ([]byte, error) { return files[path], nil }); errors.Is(err, errMismatch) {
			b.update(func() { b.mismatched = append(b.mismatched, p.First) })
		}
	})
	return messages, nil
}

// partAction returns nil for a part that is not to be kept.
func (b *build) partAction(ctx context.Context, p *runner.Part) *action {
	if b.mustRun() != nil {
		return nil
	}
	a, err := b.newAction(ctx, modulePart, nil, p.Jobs, p.Outputs, func(path string) ([]byte, error) {
		data, isOwn := p.Files[path]
		if !isOwn {
			return b.sharedDigest(path)
		}
		if cppscan.AssemblesFile(path, data) {
			b.update(func() { b.unseenInput = true })
			return nil, cppscan.ErrAssemblesFile
		}
		return data, nil
	})
	b.refuse(err)
	return a
}

// sharedDigest stands for an intermediate file that every part reads, such as the supplement.
func (b *build) sharedDigest(path string) ([]byte, error) {
	sum, isKnown := b.shared.Load(path)
	if !isKnown {
		data, err := readFile(b.run.Path(path))
		if err != nil {
			return nil, err
		}
		digest := sha256.Sum256(data)
		sum, _ = b.shared.LoadOrStore(path, digest[:])
	}
	return sum.([]byte), nil
}

func (a *action) fillPart(p *runner.Part, e *entry) error {
	files := map[string][]byte{}
	for i, path := range a.kept {
		data, err := a.blob(e.files[i])
		if err != nil {
			return err
		}
		files[path] = data
	}
	p.Files = files
	return nil
}
