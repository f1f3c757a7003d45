#pragma once

#include "ui/widgets/Theme.h"

#include <QTabBar>
#include <QTabWidget>

namespace pipewright {

inline QTabWidget *tabs(const QString &name,
                        std::initializer_list<std::pair<QString, QWidget *>> pages)
{
    auto *widget = new QTabWidget;
    widget->setObjectName(name);
    widget->tabBar()->setAccessibleName(QObject::tr("Tabs"));
    widget->tabBar()->setFont(scaledFont(1.0, QFont::Medium));
    for (const auto &[title, page] : pages)
        widget->addTab(page, title);
    return widget;
}

} // namespace pipewright
