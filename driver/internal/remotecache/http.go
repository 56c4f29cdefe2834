package remotecache

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/tricc/tricc/driver/internal/environ"
)

// An httpServer keeps each value as a file in one folder, since WebDAV's PUT makes no folders.
type httpServer struct {
	*peer
	config Config
	folder *url.URL
	// transport is used without a client, and so follows no redirect.
	transport *http.Transport
}

// proxyIn returns the proxy that an environment names for HTTPS. Plain HTTP takes none, as that would be
// shown the credentials and the results, for which it was not named.
func proxyIn(env []string) httpproxy.Config {
	either := func(name string) string {
		return cmp.Or(environ.Get(env, strings.ToLower(name)), environ.Get(env, name))
	}
	return httpproxy.Config{HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}
}

func newHTTP(c Config, folder *url.URL, secure *tls.Config, proxy httpproxy.Config) *httpServer {
	return &httpServer{
		peer:   newPeer(protocol{"HTTP", "http", "what nginx calls ssl_verify_client to off", "its log"}, secure),
		config: c, folder: folder,
		transport: &http.Transport{
			DialContext: dial, TLSClientConfig: secure, DisableCompression: true, MaxResponseHeaderBytes: mostAside,
			Proxy: func(r *http.Request) (*url.URL, error) { return proxy.ProxyFunc()(r.URL) },
			OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, r *http.Response) error {
				if r.StatusCode != http.StatusOK {
					return &net.OpError{Op: toProxy, Err: fmt.Errorf("it answered with %d %s", r.StatusCode, http.StatusText(r.StatusCode))}
				}
				return nil
			},
		},
	}
}

// toProxy is net/http's name for the operation of reaching a proxy.
const toProxy = "proxyconnect"

func (h *httpServer) close() { h.transport.CloseIdleConnections() }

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
	response, err := h.send(ctx, method, name, body)
	if fault, ok := errors.AsType[*net.OpError](err); ok && fault.Op == toProxy {
		return 0, nil, fmt.Errorf("the proxy in HTTPS_PROXY does not lead there (%w); NO_PROXY names the hosts to reach without it", fault.Err)
	}
	if err != nil {
		return 0, nil, h.explain(err)
	}
	defer response.Body.Close()
	status = response.StatusCode
	switch {
	case status == http.StatusBadRequest && h.askedForCertificate.Load():
		return status, nil, h.wantsCertificate()
	case status == http.StatusOK && method == http.MethodGet:
		value, err = readAtMost(response.Body, limit)
	default:
		_, _ = readAtMost(response.Body, mostAside) // only a connection that has been read to its end is used again
	}
	return status, value, h.explain(cmp.Or(err, ctx.Err()))
}

func (h *httpServer) send(ctx context.Context, method, name string, body []byte) (*http.Response, error) {
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		TLSHandshakeStart: func() { h.inHandshake.Store(true) },
		TLSHandshakeDone:  func(_ tls.ConnectionState, err error) { h.inHandshake.Store(err != nil) },
	})
	request, err := http.NewRequestWithContext(ctx, method, h.folder.JoinPath(name).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "tricc")
	if body != nil {
		request.Header.Set("Content-Type", "application/octet-stream")
		// This is not sent, but lets the transport try again if the connection was closed during a compile.
		request.Header["Idempotency-Key"] = nil
	}
	if c := h.config; c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	} else if c.User != "" || c.Password != "" {
		request.SetBasicAuth(c.User, c.Password)
	}
	return h.transport.RoundTrip(request)
}

func refusal(method string, status int) error {
	hint := "see the server's log"
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case status/100 == 3:
		hint = "tricc follows no redirect, so name the final address"
	case status == http.StatusRequestEntityTooLarge:
		hint = "raise its limit, which nginx calls client_max_body_size"
	case status == http.StatusBadRequest:
		hint = "check whether it wants https://"
	case denied && method == http.MethodGet:
		hint = checkCredentials + ", or TRICC_REMOTE_CACHE_TOKEN"
	case denied, status == http.StatusMethodNotAllowed:
		hint = "give credentials that may PUT, or set TRICC_REMOTE_CACHE_READ_ONLY=1"
	case status == http.StatusNotFound, status == http.StatusConflict:
		hint = "make the address's folder on the server"
	case status == http.StatusInternalServerError && method == http.MethodPut:
		hint = "nginx does so if the address's folder is missing or cannot be written, so make it for the server's user, or set create_full_put_path on"
	}
	return fmt.Errorf("it answered a %s with %d %s; %s", method, status, http.StatusText(status), hint)
}
