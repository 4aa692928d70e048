package sandbox

// maxOutput caps each of a job's two streams, and each file collected from it.
const maxOutput = 16 << 20

// cappedOutput keeps the start of a stream, and calls stop when there is more.
type cappedOutput struct {
	data     []byte
	exceeded bool
	stop     func()
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	room := maxOutput - len(o.data)
	o.data = append(o.data, p[:min(len(p), room)]...)
	if len(p) > room {
		o.exceeded = true
		o.stop()
	}
	return len(p), nil
}
