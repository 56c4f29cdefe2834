module github.com/tricc/tricc/cmd/tricc/execution

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/sarchlab/mgpusim/v4 v4.2.0
	github.com/vmihailenco/msgpack/v5 v5.4.1
)

require github.com/agnivade/levenshtein v1.2.2 // indirect

require (
	github.com/rs/xid v1.6.0 // indirect
	github.com/sarchlab/akita/v4 v4.9.0 // indirect
	github.com/tebeka/atexit v0.3.0 // indirect
	github.com/tricc/tricc v0.0.0
	github.com/vmihailenco/tagparser/v2 v2.0.0 // indirect
)

replace github.com/tricc/tricc => ../../..
