package remotecache

import (
	"bytes"
	"compress/flate"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"github.com/tricc/tricc/driver/internal/store"
)

// A seal wraps the value of one key as a server holds it: an HMAC, and then the value in DEFLATE.
// Without a secret the HMAC is a digest, which shows damage and a value that stands in another's
// place. With one it shows forgery too.
type seal struct {
	secret string
	key    store.Key
}

func (s seal) sum(purpose string, data []byte) []byte {
	h := hmac.New(sha256.New, []byte(s.secret))
	h.Write(s.key[:])
	h.Write([]byte(purpose))
	h.Write(data)
	return h.Sum(nil)
}

// name differs with the secret, so that teams who share a server never meet each other's values.
func (s seal) name() string { return hex.EncodeToString(s.sum("name", nil)) }

// sealedLimit allows for what DEFLATE adds to a value that it cannot shrink.
func sealedLimit(limit int) int { return limit + limit/1024 + 1024 }

func (s seal) close(value []byte) []byte {
	var packed bytes.Buffer
	// Neither a valid level nor a buffer can fail.
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_, _ = w.Write(value)
	_ = w.Close()
	return append(s.sum("value", packed.Bytes()), packed.Bytes()...)
}

// open decompresses nothing that it has not verified.
func (s seal) open(sealed []byte, limit int) ([]byte, error) {
	if len(sealed) < sha256.Size || !hmac.Equal(sealed[:sha256.Size], s.sum("value", sealed[sha256.Size:])) {
		return nil, ErrDamaged
	}
	value, err := readAtMost(flate.NewReader(bytes.NewReader(sealed[sha256.Size:])), limit)
	if err != nil {
		return nil, ErrDamaged
	}
	return value, nil
}
