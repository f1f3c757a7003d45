#include "ui/pipes/IncidentBanner.h"

#include "ui/pipes/FindingList.h"
#include "ui/pipes/PipeRows.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Layouts.h"

namespace pipewright {

IncidentBanner::IncidentBanner(bool mayWrite)
    : m_next(named("incident.next", button(tr("Next"), "chevron-right", ButtonStyle::Quiet))),
      m_show(named("incident.show", button(tr("Show")))),
      m_dismiss(named("incident.dismiss", button(tr("Dismiss")))),
      m_recreate(named("incident.recreate", button(tr("Recreate safely…")))), m_mayWrite(mayWrite)
{
    setObjectName("incident");
    QPushButton *copy = named(
        "incident.copy", copyButton(tr("Copy"), [this] { return m_incidents[m_current].text(); }));
    copy->setToolTip(tr("Copy it as text, with its evidence"));
    m_next->setToolTip(tr("The next incident"));
    m_next->setAccessibleDescription(m_next->toolTip());
    m_next->setLayoutDirection(Qt::RightToLeft); // puts the arrow after the count
    addButton(widgetOf(row({m_next, copy, m_show, m_recreate, m_dismiss}, 6)));
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_current = (m_current + 1) % m_incidents.size();
        m_chosenId = m_current == 0 ? QString() : m_incidents[m_current].id;
        present();
    });
    connect(m_show, &QPushButton::clicked, this,
            [this] { emit pipesWanted(m_incidents[m_current]); });
    connect(m_recreate, &QPushButton::clicked, this,
            [this] { emit recreateWanted(m_incidents[m_current]); });
    connect(m_dismiss, &QPushButton::clicked, this,
            [this] { emit dismissalWanted(m_incidents[m_current]); });
}

void IncidentBanner::setIncidents(const QList<Incident> &incidents)
{
    m_incidents = incidents;
    const auto chosen = std::ranges::find(incidents, m_chosenId, &Incident::id);
    m_current = chosen == incidents.end() ? 0 : chosen - incidents.begin();
    if (incidents.isEmpty())
        hide();
    else
        present();
}

void IncidentBanner::present()
{
    const Incident &incident = m_incidents[m_current];
    const bool hasVanished = incident.finding().code == Code::Vanished;
    showMessage(hasVanished ? Tone::Warning : toneOf(incident.health), incident.headline,
                incident.finding().kind().nextStep);
    m_next->setText(tr("%1 of %2").arg(m_current + 1).arg(m_incidents.size()));
    m_next->setVisible(m_incidents.size() > 1);
    const bool offersRecreate =
        m_mayWrite && remedyFor(incident.finding().code) == Remedy::Recreate;
    m_recreate->setVisible(offersRecreate);
    m_show->setVisible(!hasVanished && !offersRecreate);
    m_dismiss->setVisible(hasVanished);
}

} // namespace pipewright
