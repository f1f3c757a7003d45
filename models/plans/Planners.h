#pragma once

#include "models/plans/Plan.h"
#include <QSet>

/// One pure function for each action: what is known goes in, and a plan or a refusal comes out.
namespace pipewright::planners {

/// The file names that a pipe would ignore, in the form of comparablePath().
struct SeenNames {
    QSet<QString> names;
    QString gap; ///< Why there may be more.
};

/// A pipe, and what is known of its memory of loaded files.
struct PipeFacts {
    Pipe pipe;
    std::optional<PipeStatus> status; ///< None if this role may not read it.
    Instant now;

    /// The journal shows that an earlier pipe of this name was dropped.
    bool hadPredecessor = false;

    SeenNames seen; ///< Read only for an ingest.
    /// For a refresh of a young pipe: the files in its reach whose rows may be in the table
    /// already.
    std::optional<QStringList> mayDouble;
};

struct NewPipeFacts {
    QList<Pipe> pipes;
    QList<Stage> stages; ///< As far as they could be listed.

    /// Those that read some of the same files, through any stage.
    QList<Pipe> overlapping(const StagePath &source) const;
};

/// What the draft would load from and into.
Result<CopyDefinition> definitionOf(const PipeDraft &draft);

Result<Plan> createPipe(const PipeDraft &draft, const NewPipeFacts &facts);
Result<Plan> setPaused(const QList<ObjectName> &pipes, bool paused);
Result<Plan> comment(const ObjectName &pipe, const QString &text);
/// An empty name unsets it.
Result<Plan> setErrorIntegration(const QList<Pipe> &pipes, const Identifier &integration);
Result<Plan> drop(const QList<PipeFacts> &pipes);
Result<Plan> refresh(const PipeFacts &facts, const RefreshScope &scope);

/// `paths` are relative to the pipe's location; `missing` are those known not to be staged.
Result<Plan> ingest(const PipeFacts &facts, QStringList paths, const QStringList &missing);

Result<Plan> removeFiles(const Stage &stage, const QStringList &paths, const QList<Pipe> &readers);
Result<Plan> createStage(const StageDraft &draft);
/// New credentials, or an integration. `readers` are the pipes on the stage.
Result<Plan> setStageAccess(const Stage &stage, const StageAccess &access,
                            const QList<Pipe> &readers);
/// `users` are the pipes that name the format.
Result<Plan> alterFileFormat(const ObjectName &format, const QString &options,
                             const QList<Pipe> &users);

} // namespace pipewright::planners
