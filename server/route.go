package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"reins/internal/api"
	"reins/internal/fault"
)

const (
	// maxBodyBytes holds the longest message even if JSON escapes every character of it.
	maxBodyBytes = 8 << 20
	// bodyTimeout lets a phone on a poor connection send that much.
	bodyTimeout = 2 * time.Minute
)

func apiConfig(version string) huma.Config {
	huma.DefaultArrayNullable = false
	huma.NewError = newProblem
	config := huma.DefaultConfig("Reins", version)
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	return config
}

// newProblem words what huma finds wrong with a request.
func newProblem(status int, message string, causes ...error) huma.StatusError {
	var details []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			details = append(details, strings.TrimPrefix(strings.TrimPrefix(detail.Location, "body."), "query.")+": "+detail.Message)
		} else if cause != nil {
			details = append(details, cause.Error())
		}
	}
	if details != nil {
		message = strings.Join(details, "; ")
	}
	return &api.Problem{Status: status, Message: message}
}

// problem turns a handler's error into a reply. Every caller may run commands as the user, so no cause is kept from them.
func problem(ctx context.Context, route string, err error) error {
	if err == nil {
		return nil
	}
	status := fault.Status(err)
	if status == http.StatusInternalServerError && ctx.Err() == nil {
		slog.Error("a request failed", "route", route, "cause", err)
	}
	return &api.Problem{Status: status, Message: err.Error()}
}

// none is the input of a route that takes nothing.
type none struct{}

// body is the input of a route that takes only JSON, and the output of one that returns it.
type body[T any] struct{ Body T }

// ByID is the input of a route with an id in its path. huma sees an embedded struct only if it is exported.
type ByID struct {
	ID string `path:"id"`
}

// tabBody is the input of a route below a tab that takes JSON.
type tabBody[T any] struct {
	ByID
	Body T
}

// ByItem is the input of a route on one item of a tab or a conversation.
type ByItem struct {
	ByID
	Item string `path:"item"`
}

// operation describes a route, given as "METHOD /path".
func operation(route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{Method: method, Path: path, Summary: summary, MaxBodyBytes: maxBodyBytes, BodyReadTimeout: bodyTimeout}
}

// reply is a place in the API's description that is still to be filled with the schema of a type.
type reply struct {
	place   *huma.MediaType
	content reflect.Type
}

// replying says what a route replies with. Only the description needs that schema, and all of them together
// would be half of an idle Reins's heap.
func (s *Server) replying(op huma.Operation, mediaType string, content reflect.Type) huma.Operation {
	place := &huma.MediaType{}
	s.replies = append(s.replies, reply{place, content})
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{mediaType: place}}}
	return op
}

// answer adds a route that returns JSON.
func answer[In, Out any](s *Server, route, summary string, handle func(context.Context, *In) (Out, error)) {
	op := s.replying(operation(route, summary), "application/json", reflect.TypeFor[Out]())
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*body[any], error) {
		out, err := handle(ctx, in)
		return &body[any]{out}, problem(ctx, route, err)
	})
}

// act adds a route that returns nothing.
func act[In any](s *Server, route, summary string, handle func(context.Context, *In) error) {
	huma.Register(s.api, operation(route, summary), func(ctx context.Context, in *In) (*none, error) {
		return nil, problem(ctx, route, handle(ctx, in))
	})
}

// serve adds a route that writes its own reply, of a media type whose content Out describes.
// Its handler can still refuse the request before that begins.
func serve[Out, In any](s *Server, route, summary, mediaType string, handle func(context.Context, *In) (http.HandlerFunc, error)) {
	op := s.replying(operation(route, summary), mediaType, reflect.TypeFor[Out]())
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		write, err := handle(ctx, in)
		return &huma.StreamResponse{Body: func(exchange huma.Context) {
			r, w := humachi.Unwrap(exchange)
			w.Header().Set("Content-Type", mediaType)
			write(w, r)
		}}, problem(ctx, route, err)
	})
}

// audited records an action if it succeeded, and returns its error.
func (s *Server) audited(ctx context.Context, err error, action, detail string) error {
	if err == nil {
		s.Auth.Record(ctx, action, detail)
	}
	return err
}

func (s *Server) serveUnrouted(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		s.page.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusNotFound)
	_ = json.NewEncoder(w).Encode(api.Problem{Status: http.StatusNotFound, Message: "there is no route " + r.URL.Path}) // the caller may be gone
}
