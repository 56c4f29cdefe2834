package driver

import (
	"io"
	"time"

	"github.com/tricc/tricc/toolchains"
)

// Options are all that a [Driver] knows of the world.
type Options struct {
	Settings
	// Dir is the folder that relative paths start from; "" is the process's own.
	Dir string
	// Env is the environment, as from [os.Environ]. It supplies PATH, and tools inherit it.
	Env []string
	// Stdin is read for the input "-". Stdout takes the output "-" and the answers to queries.
	// Stderr takes diagnostics. A nil stream is empty, or discards.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Program is the path of the tricc command, which the rules for make and CMake then run.
	// With "", they look for it on PATH.
	Program string
	// GPUs returns the processors of this machine's, the best first, or else why it has none.
	// It is called at most once, and only for a build that says "native".
	GPUs func() ([]string, error)
	// Begin, if set, is called before [Driver.Execute] does more than look at files, and perhaps again. IsBrief tells
	// that it is about to put a few results from the cache in place, for which a process need not prepare much.
	Begin func(isBrief bool)
	// Color asks compilers for coloured diagnostics.
	Color bool
}

// Settings are the choices that hold for every build. A command line overrides them.
type Settings struct {
	// Target and Processor are used when a request names none.
	Target, Processor string
	// Clang is the only compiler to use, by path or name.
	Clang string
	// Roots are install prefixes to search before all others.
	Roots []string
	// Flags count as typed before each request's own.
	Flags []string
	// NoVerify skips the checks on a finished artifact.
	NoVerify bool
	Route    toolchains.Route
	// CacheDir keeps results, tool probes and prepared libraries. With "", nothing is kept.
	CacheDir string
	// CacheMaxSize bounds what is kept there, in bytes. With 0, nothing is evicted.
	CacheMaxSize int64
	// NoCache neither reads nor keeps results. VerifyCache builds even what has been kept, and fails
	// if the two differ.
	NoCache, VerifyCache bool
	// NoResident starts a new process for every run of a tool.
	NoResident bool
	// RemoteCache is asked for what CacheDir lacks, and needs that to be set.
	RemoteCache RemoteCache
	// Workers are the distcc servers that may compile for this machine, each as HOST[:PORT][/LIMIT][,OPTION]...
	Workers []string
	// ServeUnconfined lets [Driver.Serve] run tools where the system cannot keep them from this user's files.
	ServeUnconfined bool
	// Definitions are the user's profiles and libraries, each laid over those before it.
	Definitions []toolchains.Definitions
	// Files are those that the settings were read from. Depfiles name them.
	Files []string
}

// A RemoteCache is a server on which machines share results. The zero value names none.
type RemoteCache struct {
	// URL starts with redis://, rediss://, http:// or https://, and has no credentials in it.
	URL string
	// User and Password are for Redis's AUTH or HTTP's basic authentication. Token is an HTTP bearer token.
	User, Password, Token string
	// Secret signs results. A machine takes only those that were signed with its own.
	Secret string
	// CAFile holds, as PEM, the certificates to trust in place of the system's.
	CAFile string
	// ReadOnly sends no results to the server.
	ReadOnly bool
	// Timeout is how long the server may keep a build waiting; 0 is one second.
	Timeout time.Duration
}
