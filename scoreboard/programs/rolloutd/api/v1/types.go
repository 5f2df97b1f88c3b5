package v1

type Rollout struct {
	Name       string
	Generation int
	Manifest   []byte
}
