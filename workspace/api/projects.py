"""Projects, members and invitations."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.access import access_project
from workspace.api.base import Endpoint
from workspace.models import Ability, Link, Member, Role
from workspace.services import links, projects


class ProjectSerializer(serializers.Serializer[Member]):
    id = serializers.IntegerField(source="project_id")
    name = serializers.CharField(source="project.name")
    language = serializers.CharField(source="project.language")
    role = serializers.ChoiceField(Role.values, help_text="The caller's role.")


class ProjectNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class NewProjectSerializer(ProjectNameSerializer):
    language = serializers.CharField(help_text="A BCP 47 code, such as `en` or `pt-BR`.")


class RoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.values)


class NewMemberSerializer(RoleSerializer):
    username = serializers.CharField()


class MemberSerializer(RoleSerializer):
    username = serializers.CharField(source="user.username")


class InvitationSerializer(RoleSerializer):
    id = serializers.IntegerField(read_only=True)
    note = serializers.CharField(default="", allow_blank=True, help_text="Whom it is for.")
    expires_at = serializers.DateTimeField(read_only=True)


class LinkSerializer(serializers.Serializer[Link]):
    url = serializers.CharField(help_text="Shown once only.")
    local_only = serializers.BooleanField(help_text="It opens only on the server's own computer.")


class Projects(Endpoint):
    serializer_class = ProjectSerializer

    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's projects."""
        return self.page(self.user.memberships.select_related("project"))

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with the caller as its manager."""
        manager = projects.project_create(user=self.user, **self.body(NewProjectSerializer))
        return self.answer(manager, 201)


class OneProject(Endpoint):
    serializer_class = ProjectSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """A project, with the caller's role in it."""
        return self.answer(access_project(self.user, project_id))

    @extend_schema(request=ProjectNameSerializer)
    def patch(self, request: Request, project_id: int) -> Response:
        """Rename the project."""
        member = access_project(self.user, project_id)
        projects.project_rename(by=member, **self.body(ProjectNameSerializer))
        return self.answer(member)

    def delete(self, request: Request, project_id: int) -> Response:
        """Delete the project with its corpora, runs, judgements and lexicon, for good."""
        projects.project_delete(by=access_project(self.user, project_id))
        return Response(status=204)


class Members(Endpoint):
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's members and their roles."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.members.select_related("user"))

    @extend_schema(request=NewMemberSerializer, responses={201: MemberSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add someone who has an account."""
        by = access_project(self.user, project_id)
        return self.answer(projects.member_add(by=by, **self.body(NewMemberSerializer)), 201)


class OneMember(Endpoint):
    serializer_class = MemberSerializer

    @extend_schema(request=RoleSerializer)
    def patch(self, request: Request, project_id: int, username: str) -> Response:
        """Change a member's role."""
        by = access_project(self.user, project_id)
        member = projects.member_named(by=by, username=username)
        projects.member_set_role(by=by, member=member, **self.body(RoleSerializer))
        return self.answer(member)

    def delete(self, request: Request, project_id: int, username: str) -> Response:
        """Remove a member. Their judgements stay."""
        by = access_project(self.user, project_id)
        projects.member_remove(by=by, member=projects.member_named(by=by, username=username))
        return Response(status=204)


class PasswordReset(Endpoint):
    serializer_class = LinkSerializer

    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, project_id: int, username: str) -> Response:
        """Make a one-time link at which a member chooses a new password."""
        by = access_project(self.user, project_id)
        user = projects.member_named(by=by, username=username).user
        return self.answer(links.shareable(request, links.reset_link_create(user=user, by=by)), 201)


class Invitations(Endpoint):
    serializer_class = InvitationSerializer

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """Invitations that nobody has used yet."""
        return self.page(links.invitations_open(by=access_project(self.user, project_id)))

    @extend_schema(responses={201: LinkSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a one-time link that joins its holder to the project."""
        by = access_project(self.user, project_id)
        _, path = links.invitation_create(by=by, **self.body(InvitationSerializer))
        return Response(links.shareable(request, path), 201)


class OneInvitation(Endpoint):
    serializer_class = InvitationSerializer

    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """Revoke an invitation."""
        by = access_project(self.user, project_id)
        links.invitation_revoke(by=by, invitation_id=invitation_id)
        return Response(status=204)
