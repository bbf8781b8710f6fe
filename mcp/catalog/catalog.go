// Package catalog defines the built-in tools, one file a family. It is the one
// source of tool listings, policy ids and the tool reference.
package catalog
