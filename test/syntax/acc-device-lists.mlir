// RUN: %python %root/test/syntax/roundtrip.py %s
// fir-opt 22 prints these clauses but cannot read them back. It refuses a list of device types
// without a value after it, and a second group of gang values. From `async`, `worker` and
// `vector` it silently drops a list that comes before a value.

module {
  func.func @f(%arg0: i32) {
    acc.parallel async([#acc.device_type<host>, #acc.device_type<star>]) wait([#acc.device_type<nvidia>]) {
      acc.loop gang({num=%arg0 : i32}, {dim=%arg0 : i32, static=%arg0 : i32} [#acc.device_type<radeon>]) worker([#acc.device_type<host>]) vector([#acc.device_type<none>], %arg0 : i32 [#acc.device_type<nvidia>]) {
        acc.yield
      } attributes {independent = [#acc.device_type<none>], unstructured}
      acc.yield
    }
    acc.kernel_environment async([#acc.device_type<none>], %arg0 : i32 [#acc.device_type<nvidia>]) wait([#acc.device_type<host>]) {
    }
    return
  }
  acc.routine @r func(@f) gang([#acc.device_type<host>])
}
