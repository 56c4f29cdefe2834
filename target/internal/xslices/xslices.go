// Package xslices has the generic functions that the standard library lacks.
package xslices

// Map returns what change makes of each element.
func Map[T, U any](list []T, change func(T) U) []U {
	return Make(len(list), func(i int) U { return change(list[i]) })
}

// Make returns the elements for the indexes below n, which it asks for in order.
func Make[T any](n int, element func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element(i)
	}
	return list
}

type integer interface {
	~int | ~int64 | ~uint8 | ~uint32 | ~uint64
}

// Convert returns integers in another type.
func Convert[To, From integer](list []From) []To {
	return Map(list, func(n From) To { return To(n) })
}

// Reach returns some roots and all that they lead to, each once, breadth first.
func Reach[T comparable](next func(T) []T, roots ...T) (reached []T) {
	seen := map[T]bool{}
	add := func(nodes []T) {
		for _, node := range nodes {
			if !seen[node] {
				seen[node], reached = true, append(reached, node)
			}
		}
	}
	add(roots)
	for i := 0; i < len(reached); i++ {
		add(next(reached[i]))
	}
	return reached
}

// Pick is the conditional operator, but for evaluating both arms.
func Pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
