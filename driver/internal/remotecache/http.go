package remotecache

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
)

// An httpServer keeps each value as a file in one folder, since WebDAV's PUT makes no folders.
// It does without [http.Transport], whose pools and HTTP/2 would only give every run of tricc more to load.
type httpServer struct {
	wire
	config Config
	folder *url.URL
}

func newHTTP(c Config, folder *url.URL, secure *tls.Config) *httpServer {
	port := "80"
	if secure != nil {
		port = "443"
	}
	return &httpServer{newWire(folder, port, secure), c, folder}
}

func (h *httpServer) get(ctx context.Context, name string, limit int) ([]byte, bool, error) {
	status, value, err := h.exchange(ctx, http.MethodGet, name, nil, limit)
	switch {
	case err != nil, status == http.StatusNotFound, status == http.StatusGone:
		return nil, false, err
	case status != http.StatusOK:
		return nil, false, refusal(http.MethodGet, status)
	}
	return value, true, nil
}

func (h *httpServer) put(ctx context.Context, name string, value []byte) error {
	status, _, err := h.exchange(ctx, http.MethodPut, name, value, 0)
	if err == nil && status/100 != 2 {
		return refusal(http.MethodPut, status)
	}
	return err
}

// exchange returns a value only for a GET that succeeds.
func (h *httpServer) exchange(ctx context.Context, method, name string, body []byte, limit int) (status int, value []byte, _ error) {
	err := h.talk(ctx, limit, func() error {
		response, err := h.ask(ctx, method, name, body)
		if err != nil {
			return err
		}
		if status = response.StatusCode; method == http.MethodGet && status == http.StatusOK {
			value, err = readAtMost(response.Body, limit)
		} else if _, err := readAtMost(response.Body, mostAside); err != nil {
			response.Close = true // only a connection that has been read to its end can be used again
		}
		if response.Close {
			h.close()
		}
		return cmp.Or(err, ctx.Err())
	})
	p := protocol{"HTTP", "http", "what nginx calls ssl_verify_client to off", "its log"}
	if status == http.StatusBadRequest && h.askedForCertificate {
		return status, nil, p.wantsCertificate()
	}
	return status, value, h.explain(err, p)
}

func (h *httpServer) ask(ctx context.Context, method, name string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, h.folder.JoinPath(name).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "tricc")
	if body != nil {
		request.Header.Set("Content-Type", "application/octet-stream")
	}
	if c := h.config; c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	} else if c.User != "" || c.Password != "" {
		request.SetBasicAuth(c.User, c.Password)
	}
	// A server may refuse a request before it has all of it, and its answer then says more than the failure.
	unsent := request.Write(h.conn)
	for {
		response, err := http.ReadResponse(h.answers, request)
		if err != nil {
			return nil, cmp.Or(unsent, err)
		}
		if response.StatusCode >= http.StatusOK { // the others are interim
			return response, nil
		}
	}
}

func refusal(method string, status int) error {
	cure := "see the server's log"
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case status/100 == 3:
		cure = "tricc follows no redirect, so name the final address"
	case status == http.StatusRequestEntityTooLarge:
		cure = "raise its limit, which nginx calls client_max_body_size"
	case status == http.StatusBadRequest:
		cure = "check whether it wants https://"
	case denied && method == http.MethodGet:
		cure = checkCredentials + ", or TRICC_REMOTE_CACHE_TOKEN"
	case denied, status == http.StatusMethodNotAllowed:
		cure = "give credentials that may PUT, or set TRICC_REMOTE_CACHE_READ_ONLY=1"
	case status == http.StatusNotFound, status == http.StatusConflict:
		cure = "make the address's folder on the server"
	case status == http.StatusInternalServerError && method == http.MethodPut:
		cure = "nginx does so if the address's folder is missing or cannot be written, so make it for the server's user, or set create_full_put_path on"
	}
	return fmt.Errorf("it answered a %s with %d %s; %s", method, status, http.StatusText(status), cure)
}
