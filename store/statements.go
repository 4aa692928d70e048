package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"

	"modernc.org/sqlite"

	"agentschool/internal/code/workkind"
	"agentschool/model"
)

// connector opens connections that cache prepared statements, because compiling queries took a third of the
// store's time. Values are always bound as parameters, so the cache stays small.
type connector string

func (c connector) Driver() driver.Driver {
	d := &sqlite.Driver{}
	d.MustRegisterDeterministicScalarFunction("link", 2, linkInSQL)
	d.MustRegisterDeterministicScalarFunction("answer_hash", 1, answerHashInSQL)
	d.MustRegisterDeterministicScalarFunction("domain_name", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		name, _ := args[0].(string)
		return model.DomainName(name), nil
	})
	d.MustRegisterDeterministicScalarFunction("work_kind", 1, workKindInSQL)
	return d
}

// workKindInSQL returns the type and the part of the task in a blob, as a JSON array. Both are empty for an unreadable task.
func workKindInSQL(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	var task model.Task
	var kind [2]string
	if body, _ := args[0].([]byte); json.Unmarshal(body, &task) == nil {
		workType, part := workkind.Of(task)
		kind = [2]string{string(workType), part}
	}
	return asJSON{kind}.Value()
}

func (c connector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Driver().Open(string(c))
	if err != nil {
		return nil, advise(err)
	}
	return &cachingConn{conn.(sqliteConn), map[string]cachedStmt{}}, nil
}

// sqliteConn omits the methods that would let database/sql bypass Prepare.
type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.SessionResetter
	driver.Validator
}

type cachingConn struct {
	sqliteConn
	statements map[string]cachedStmt
}

func (c *cachingConn) Prepare(query string) (driver.Stmt, error) {
	if _, ok := c.statements[query]; !ok {
		stmt, err := c.sqliteConn.Prepare(query)
		if err != nil {
			return nil, advise(err)
		}
		c.statements[query] = cachedStmt{stmt.(sqliteStmt)}
	}
	return c.statements[query], nil
}

func (c *cachingConn) Close() error {
	for _, stmt := range c.statements {
		stmt.sqliteStmt.Close()
	}
	return c.sqliteConn.Close()
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// cachedStmt ignores Close. The statement is closed with its connection.
type cachedStmt struct{ sqliteStmt }

func (cachedStmt) Close() error { return nil }

func (s cachedStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	result, err := s.sqliteStmt.ExecContext(ctx, args)
	return result, advise(err)
}

func (s cachedStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.sqliteStmt.QueryContext(ctx, args)
	return rows, advise(err)
}
