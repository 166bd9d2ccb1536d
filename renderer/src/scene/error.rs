/// Why a scene refused an edit. The scene is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The handle's object was removed, or belongs to another scene.
    #[error("the {0} handle is stale: its object was removed or belongs to another scene")]
    Stale(&'static str),
    /// Something else in the scene still refers to the object.
    #[error("the {kind} still has {users} user(s)")]
    InUse {
        /// The kind of object.
        kind: &'static str,
        /// How many references to it remain.
        users: u32,
    },
    /// A number is NaN or infinite.
    #[error("{0} holds a number that is not finite")]
    NotFinite(&'static str),
    /// An object's data is inconsistent, or its only copy is another renderer's.
    #[error("{0}")]
    Malformed(String),
    /// Nothing has the name or index that was asked for.
    #[error("there is no {kind} {choice:?}; the choices are: {known}")]
    Unknown {
        /// What was sought.
        kind: &'static str,
        /// The name or index.
        choice: String,
        /// Those that exist.
        known: String,
    },
}
