//! Libraries that are often linked into a program, for profiles without the paths that would tell.

#[rustfmt::skip]
const CPP_NAMESPACES: &[&str] = &[
    "absl", "arrow", "asio", "boost", "capnp", "Catch", "cereal", "clang", "CLI", "cppcoro", "cv",
    "doctest", "Eigen", "entt", "flatbuffers", "fmt", "folly", "glm", "google", "grpc", "grpc_core",
    "httplib", "ImGui", "kj", "leveldb", "llvm", "moodycamel", "msgpack", "nlohmann", "phmap",
    "Poco", "pugi", "pybind11", "QtPrivate", "ranges", "rapidjson", "re2", "robin_hood", "rocksdb",
    "seastar", "simdjson", "sol", "spdlog", "tbb", "testing", "tinyxml2", "toml", "tsl", "YAML",
];
/// A crate belongs if it has one of these names, or starts with one and an underscore.
#[rustfmt::skip]
const CRATE_FAMILIES: &[&str] = &[
    "actix", "aho", "ahash", "annotate", "anyhow", "arrow", "async", "aws", "axum", "base64",
    "bincode", "brotli", "bumpalo", "bytes", "bytemuck", "chrono", "ciborium", "clap", "crossbeam",
    "csv", "dashmap", "datafusion", "diesel", "either", "encoding", "env", "eyre", "flate2",
    "flume", "futures", "gimli", "globset", "h2", "hashlink", "http", "hyper", "icu", "idna",
    "ignore", "im", "image", "indexmap", "itertools", "jiff", "lazy", "libc", "log", "lru", "lz4",
    "memchr", "miniz", "mio", "moka", "nalgebra", "ndarray", "nom", "num", "once", "openssl",
    "opentelemetry", "parking", "parquet", "petgraph", "png", "polars", "postgres", "proc",
    "prometheus", "prost", "protobuf", "pulldown", "quick", "quinn", "quote", "rand", "rayon",
    "redis", "regex", "reqwest", "ring", "rmp", "rocket", "roaring", "rusqlite", "rustls", "semver",
    "serde", "sharded", "slab", "sled", "slotmap", "smallvec", "smol", "socket2", "sqlx", "syn",
    "tantivy", "tempfile", "thiserror", "tikv", "time", "tinyvec", "tokio", "toml", "tonic",
    "tower", "tracing", "tungstenite", "unicode", "unsafe", "ureq", "url", "uuid", "walkdir",
    "warp", "wgpu", "winnow", "yaml", "zip", "zstd",
];

pub(super) fn is_library_namespace(name: &str) -> bool {
    CPP_NAMESPACES.contains(&name)
}

pub(super) fn is_library_crate(name: &str) -> bool {
    CRATE_FAMILIES.contains(&name.split('_').next().unwrap_or(name))
}
