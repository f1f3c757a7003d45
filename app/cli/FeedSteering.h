#pragma once

#include "app/cli/Invocation.h"

namespace pipewright::cli {

/// How far to take a feed.
struct Steering {
    QString out; ///< Where the cloud admin's files go.
    bool skipsTrial = false;
    bool sendsTest = false;
};

/// Runs the saved feed's plans for as long as it is our move, then prints them and the checklist.
Exit steerFeed(Invocation &invocation, FeedFacts facts, const Steering &steering);

/// For --dry-run: all that is left up to the pipe, as one plan; after that, the next plan.
Exit previewFeed(Invocation &invocation, const FeedFacts &facts, const Steering &steering);

} // namespace pipewright::cli
