// Package api holds the wire types of the HTTP API and its Go client. The page's
// types are generated from these, through `reins openapi`.
package api
