// Loaded into the server with --import. A request with this header loses its token once it is
// past the gate, and so reaches the pages as a stranger's would if the gate had a hole.
let shared;
Object.defineProperty(globalThis, 'brakelightWeb', {
  get: () => shared,
  set(value) {
    const { signIn } = value.access;
    const { identify } = signIn;
    signIn.identify = (headers) => identify(headers.get('x-past-the-gate') ? new Map() : headers);
    shared = value;
  },
});
