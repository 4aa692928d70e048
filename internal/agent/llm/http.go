package llm

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
)

const maxBody = 32 << 20

// send posts body, or gets route when body is nil. The caller closes the result.
func (c *Client) send(ctx context.Context, route string, body fields) (*http.Response, error) {
	method, payload := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return nil, failf(nil, "cannot write the request (%v); check its schema and temperature", err)
		}
		method = http.MethodPost
	}
	u := c.endpoint.Base()
	route, query, _ := strings.Cut(route, "?")
	u.Path = path.Join("/", u.Path, route) // a route may begin with /.. to leave /v1
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, setupf("cannot call %s; correct %s", c.endpoint.URL(), c.endpoint.AddressSetting())
	}
	req.Header = header(c.endpoint)
	resp, err := c.pool.http.Do(req)
	if err != nil {
		return nil, c.connectionError(err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<16)) // the status is enough if this fails
		f := parseAPIError(resp.StatusCode, text)
		f.retryAfter = retryAfter(resp.Header)
		return nil, f
	}
	return resp, nil
}

func header(e Endpoint) http.Header {
	h := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"agent-school"}}
	name, prefix := "Authorization", "Bearer "
	if e.Provider == "anthropic" {
		h.Set("Anthropic-Version", "2023-06-01")
		name, prefix = "X-Api-Key", ""
	}
	if key := e.Key(); key != "" {
		h.Set(name, prefix+key)
	}
	return h
}

// connectionError distinguishes an unreachable server from a broken connection.
func (c *Client) connectionError(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err // the wrapper repeats the address with its credentials
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return c.unreachable(op.Err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return c.unreachable(err)
	}
	return &apiError{message: err.Error()}
}

// fetch makes one request and decodes its JSON response.
func (c *Client) fetch(ctx context.Context, path string, body fields, into any) error {
	resp, err := c.send(ctx, path, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	if err != nil {
		return &apiError{message: err.Error()}
	}
	if err := errorIn(data); err != nil {
		return err
	}
	if json.Unmarshal(data, into) != nil {
		return notAnAPI()
	}
	return nil
}

// call is fetch with retries and explained errors.
func (c *Client) call(ctx context.Context, path string, body fields, into any) error {
	return c.retry(ctx, func() error { return c.fetch(ctx, path, body, into) })
}

func notAnAPI() error {
	return &apiError{status: http.StatusNotFound, message: "the answer is not this API's JSON"}
}

// events calls each for every event in a response, until each returns true or the response ends. It reads
// JSON Lines, single-line server-sent events, and the plain JSON of a server that does not stream.
func events(resp *http.Response, each func(event []byte) (last bool, err error)) error {
	lines := bufio.NewScanner(resp.Body)
	lines.Buffer(nil, maxBody)
	lines.Split(splitEvents)
	for lines.Scan() {
		event := bytes.TrimSpace(lines.Bytes())
		if bytes.HasPrefix(event, []byte("<")) {
			return notAnAPI()
		}
		if rest, ok := bytes.CutPrefix(event, []byte("error:")); ok { // older llama-server
			return parseAPIError(0, rest)
		}
		event, isData := bytes.CutPrefix(event, []byte("data:"))
		if event = bytes.TrimSpace(event); len(event) == 0 || !isData && event[0] != '{' {
			continue
		}
		if err := errorIn(event); err != nil {
			return err
		}
		if last, err := each(event); last || err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return &apiError{message: err.Error()}
	}
	return nil
}

// splitEvents splits at lines, except that an indented JSON body is one event.
func splitEvents(data []byte, atEOF bool) (int, []byte, error) {
	if !bytes.HasPrefix(data, []byte("{\n")) {
		return bufio.ScanLines(data, atEOF)
	}
	if !atEOF {
		return 0, nil, nil
	}
	return len(data), data, nil
}
