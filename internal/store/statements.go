package store

import (
	"context"
	"database/sql"
)

// Statements runs statements in a transaction, and compiles each only once. They end with the transaction.
// They run without their context's cancellation, which the transaction watches already: the driver would
// start a goroutine for each run to watch it.
type Statements struct {
	tx       *sql.Tx
	compiled map[string]*sql.Stmt
}

// Reusing returns the Statements of a transaction that runs the same ones many times.
func Reusing(tx *sql.Tx) *Statements { return &Statements{tx, map[string]*sql.Stmt{}} }

func (s *Statements) compile(ctx context.Context, statement string) (err error) {
	if s.compiled[statement] == nil {
		s.compiled[statement], err = s.tx.PrepareContext(ctx, statement)
	}
	return err
}

// Exec runs a statement.
func (s *Statements) Exec(ctx context.Context, statement string, args ...any) error {
	if err := s.compile(ctx, statement); err != nil {
		return err
	}
	_, err := s.compiled[statement].ExecContext(context.WithoutCancel(ctx), args...)
	return err
}

// Each runs a query and calls visit for each row.
func (s *Statements) Each(ctx context.Context, visit func(*sql.Rows) error, query string, args ...any) error {
	if err := s.compile(ctx, query); err != nil {
		return err
	}
	rows, err := s.compiled[query].QueryContext(context.WithoutCancel(ctx), args...)
	if err != nil {
		return err
	}
	return eachRow(rows, func(row *sql.Rows) (bool, error) { return true, visit(row) })
}
