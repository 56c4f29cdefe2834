// Package xslices has what package slices lacks.
package xslices

import "slices"

// Map returns what change makes of each element.
func Map[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, element := range list {
		changed[i] = change(element)
	}
	return changed
}

// All reports whether something holds for every element.
func All[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !holds(element) })
}
