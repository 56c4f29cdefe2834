package options

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Sizes has a number for each of one to three dimensions.
type Sizes []int

// Set reads X[,Y[,Z]].
func (s *Sizes) Set(text string) error {
	*s = nil
	for word := range strings.SplitSeq(text, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(word), 10, 64)
		switch {
		case errors.Is(err, strconv.ErrSyntax) || len(*s) == 3:
			return errors.New("write one to three whole numbers, as in 64 or 640,480")
		case n > math.MaxInt32:
			return errors.New("the limit of a dimension is " + strconv.Itoa(math.MaxInt32))
		}
		*s = append(*s, int(n))
	}
	return nil
}

func (s *Sizes) String() string {
	words := make([]string, len(*s))
	for i, n := range *s {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ",")
}

// Type names the value in the help.
func (*Sizes) Type() string { return "X[,Y[,Z]]" }

// count is a number that is not negative.
type count int

func (c *count) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return errors.New("write a whole number from 0 to " + strconv.Itoa(math.MaxInt32))
	}
	*c = count(n)
	return nil
}

func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (*count) Type() string { return "int" }

// seconds is a duration that needs no unit.
type seconds time.Duration

func (s *seconds) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("write a time, as in 90, 500ms or 10m")
	}
	*s = seconds(d)
	return nil
}

func (s *seconds) String() string { return time.Duration(*s).String() }

func (*seconds) Type() string { return "SECONDS" }
