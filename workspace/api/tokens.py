"""The caller's own API tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.api.base import Endpoint
from workspace.models import ApiToken
from workspace.services import tokens


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "read_only", "created_at", "last_used_on"]
        read_only_fields = ["last_used_on"]


class SecretSerializer(serializers.Serializer[ApiToken]):
    id = serializers.IntegerField()
    token = serializers.CharField(help_text="Shown once only.")


class Tokens(Endpoint):
    serializer_class = TokenSerializer

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's API tokens, without their secrets."""
        return self.page(self.user.tokens.all())

    @extend_schema(responses={201: SecretSerializer})
    def post(self, request: Request) -> Response:
        """Make an API token. Its secret is shown only in this answer."""
        token, secret = tokens.token_create(user=self.user, **self.body(TokenSerializer))
        return Response({"id": token.pk, "token": secret}, 201)


class OneToken(Endpoint):
    serializer_class = TokenSerializer

    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        tokens.token_revoke(user=self.user, token_id=token_id)
        return Response(status=204)
