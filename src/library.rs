//! Libraries such as libdevice, which a compiler reads once and links many times.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use ptx_isel_runtime::ir::{Bodies, Module};
use ptx_isel_runtime::{self as runtime, Result};

use crate::ReadOptions;
use crate::extension::{Extension, instruction_set};

/// How many readings of a library are kept. Modules differ only in whether they flush subnormals.
const MAX_READINGS: usize = 4;

/// A module of LLVM IR, and what it has been read as so far.
pub struct Library {
    source: Arc<Source>,
    readings: Mutex<Vec<(ReadOptions, Arc<Reading>)>>,
}

struct Source {
    name: String,
    bytes: Cow<'static, [u8]>,
}

type Contents<'a> = (Module<'a>, Box<dyn Bodies + Send + 'a>);

self_cell::self_cell! {
    /// A library's declarations and its index of bodies, with all that they borrow from.
    pub struct Reading {
        owner: (Arc<Source>, Vec<Extension>),
        #[not_covariant]
        dependent: Contents,
    }
}

impl Library {
    pub fn new(name: String, bytes: Cow<'static, [u8]>) -> Library {
        Library { source: Arc::new(Source { name, bytes }), readings: Mutex::default() }
    }

    /// The same library, for another instruction set.
    pub fn unread(&self) -> Library {
        Library { source: self.source.clone(), readings: Mutex::default() }
    }

    /// `extensions` must be the same at each call.
    pub fn read(&self, extensions: &[Extension], options: &ReadOptions) -> Result<Arc<Reading>> {
        let mut readings = self.readings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, reading)) = readings.iter().find(|(known, _)| known == options) {
            return Ok(reading.clone());
        }
        let owner = (self.source.clone(), extensions.to_vec());
        let reading = Arc::new(Reading::try_new(owner, |(source, extensions)| {
            ptx_isel_llvm::read(&source.bytes, &instruction_set(extensions), options)
                .map_err(|error| error.in_library(&source.name))
        })?);
        readings.insert(0, (options.clone(), reading.clone()));
        readings.truncate(MAX_READINGS);
        Ok(reading)
    }
}

impl Reading {
    pub fn for_linking(&self) -> runtime::Library<'_> {
        self.with_dependent(|(source, _), (module, bodies)| runtime::Library {
            name: &source.name,
            module: module.clone(),
            bodies: &**bodies,
        })
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Library").field(&self.source.name).finish()
    }
}
