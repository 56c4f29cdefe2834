package cache

import "encoding/binary"

// A codec either writes or reads a value, so that each layout is described once. The standard
// library's take longer to prepare for a type than a hit may take altogether.
type codec struct {
	data            []byte
	reading, failed bool
}

func encode(code func(*codec)) []byte {
	c := codec{data: make([]byte, 0, 1024)}
	code(&c)
	return c.data
}

// decode reports whether data was just one value.
func decode(data []byte, code func(*codec)) bool {
	c := codec{data: data, reading: true}
	code(&c)
	return !c.failed && len(c.data) == 0
}

func (c *codec) numbers(values ...*int64) {
	for _, value := range values {
		if !c.reading {
			c.data = binary.AppendVarint(c.data, *value)
		} else if n, size := binary.Varint(c.data); size > 0 {
			*value, c.data = n, c.data[size:]
		} else {
			c.failed = true
		}
	}
}

func (c *codec) flag(value *bool) {
	var n int64
	if *value {
		n = 1
	}
	c.numbers(&n)
	*value = n != 0
}

// length codes the number of things that follow, each of which takes at least a byte.
func (c *codec) length(have int) int {
	n := int64(have)
	c.numbers(&n)
	if c.reading && (c.failed || n < 0 || n > int64(len(c.data))) {
		c.failed = true
		return 0
	}
	return int(n)
}

func (c *codec) text(value *string) {
	n := c.length(len(*value))
	if c.reading {
		*value, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

// bytes reads a part of the data, and no copy.
func (c *codec) bytes(value *[]byte) {
	n := c.length(len(*value))
	if c.reading {
		*value, c.data = c.data[:n:n], c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

func (c *codec) texts(values *[]string) {
	list(c, values, func(value *string, c *codec) { c.text(value) })
}

func (c *codec) digest(value *digest) {
	if !c.reading {
		c.data = append(c.data, value[:]...)
		return
	}
	n := copy(value[:], c.data)
	c.data, c.failed = c.data[n:], c.failed || n < len(value)
}

func list[T any](c *codec, values *[]T, code func(*T, *codec)) {
	n := c.length(len(*values))
	if c.reading {
		// A length from another machine is believed only as far as the values really follow.
		*values = make([]T, 0, min(n, 1024))
	}
	for i := 0; i < n && !c.failed; i++ {
		if c.reading {
			*values = append(*values, *new(T))
		}
		code(&(*values)[i], c)
	}
}
