// Package tray is the icon and its menu: a view of the running app, through the API
// like any other client.
package tray
